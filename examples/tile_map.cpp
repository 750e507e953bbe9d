// Draws a Tiled map through a camera, and marks an object that it finds in the map's data.

#include <tessera/tessera.hpp>

using namespace tessera;

int main(int /*argc*/, char** argv) {
    Renderer renderer;
    TileMap map(renderer.resources(), std::filesystem::path(argv[1]));
    const MapObject& start = map.data.layer("markers")->objects.at(0);
    auto& label = map.add<Label>(std::get<std::string>(start.properties.at("caption")),
                                 TextStyle{.format = {.size = 5}});
    label.position = map.data.object_position(start.position);
    label.anchor = vec2(0.5F);

    const uvec2 size(640, 400);
    Canvas canvas(renderer.resources());
    canvas.begin(size, {20, 20, 30});
    map.draw(canvas, {.center = label.position, .zoom = 6});
    save_image(Compositor(renderer).render(canvas.queue(), size), argv[2]);
}
