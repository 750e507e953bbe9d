// A second camera looks down on a sculpture, and a screen beside it shows what it sees.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    Renderer renderer;
    Resources& resources = renderer.resources();
    Scene scene(renderer);
    const auto place = [&](const MeshData& mesh, const Pose& pose, const PbrDesc& material) {
        scene.create(pose,
                     MeshRenderer{resources.create_geometry({.mesh = mesh}), resources.create_pbr(material)});
    };
    place(shapes::plane({.size = vec2(40)}), {}, {.base_color = {0.3, 0.27, 0.24, 1}});
    place(shapes::torus({.radius = 0.5F}), {{-1, 0.125, 0.3}},
          {.base_color = {0.05, 0.35, 0.6, 1}, .roughness = 0.25F});
    place(shapes::cone({.radius = 0.3F}), {{-1, 0.5, 0.3}}, {.base_color = {0.9, 0.3, 0.05, 1}});

    const Ref<Texture> feed = resources.create_texture(Image::blank({256, 192}));
    scene.create(Pose::looking_at({-1, 2, 0.4}, {-1, 0, 0.3}), Camera{.texture = feed});
    place(shapes::cube({1.7, 1.3, 0.08}), {{0.9, 0.65, -0.05}}, {.base_color = {0.02, 0.02, 0.02, 1}});
    place(shapes::quad(), {.position = {0.9, 0.65, 0}, .scale = {1.6, 1.2, 1}},
          {.base_color_map = {feed}, .unlit = true});

    scene.create(Pose::looking_at({-0.6, 2, 4.2}, {0.1, 0.45, 0}), Camera{.projection = {.fov_degrees = 30}});
    save_image(scene.render({.size = {640, 360}}), argv[1]);
}
