// No scene and no entities: a frame is a span of geometries and matrices, drawn in one call.

#include <tessera/assets/shapes.hpp>
#include <tessera/render/renderer.hpp>

#include <iostream>

using namespace tessera;

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    Renderer renderer;
    Resources& resources = renderer.resources();
    std::vector<Ref<Geometry>> beads; // a Draw's handle does not keep its geometry alive
    for (const vec4& color : {vec4(0.9, 0.5, 0.05, 1), vec4(0.7, 0.12, 0.05, 1), vec4(0.9, 0.8, 0.6, 1)}) {
        beads.push_back(resources.create_geometry(
            {.mesh = shapes::sphere(),
             .material = resources.create_pbr({.base_color = color, .roughness = 0.3F})}));
    }

    // The seeds of a sunflower, each a golden angle on from the last.
    std::vector<Draw> draws;
    for (std::size_t seed = 0; seed < 900; ++seed) {
        const double angle = 2.399963 * static_cast<double>(seed);
        const double radius = std::sqrt(static_cast<double>(seed) + 0.5);
        const dvec3 position(radius * std::cos(angle), 5 * std::cos(radius / 10), radius * std::sin(angle));
        draws.push_back({beads[seed % 21 % 3]->handle(), compose(position, {1, 0, 0, 0}, vec3(1.7F))});
    }

    const Frame frame{.packet = {.draws = draws},
                      .lighting = resources.studio_lighting(),
                      .views = {{.viewpoint = Viewpoint::looking_at({0, 42, 54}, {0, -10, 0}),
                                 .background = {{0.02, 0.03, 0.04, 1}}}}};
    save_image(renderer.render(frame, {.size = {640, 360}}), argv[1]);
}
