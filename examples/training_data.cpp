// Views of a moving scene from calibrated cameras, with depth and ids, as a trainer would take them.

#include <tessera/tessera.hpp>

#include <algorithm>
#include <iostream>

using namespace tessera;

int main(int argc, char** argv) {
    Renderer renderer;
    Resources& resources = renderer.resources();
    Scene scene(renderer);
    scene.create({{0, -0.55, 0}}, Name{"table"},
                 MeshRenderer{resources.create_geometry({.mesh = shapes::cube({4, 0.1F, 4})})});
    const Entity ball =
        scene.create({}, Name{"ball"},
                     MeshRenderer{resources.create_geometry(
                         {.mesh = shapes::sphere(),
                          .material = resources.create_pbr({.base_color = {0.8F, 0.1F, 0.1F, 1}})})});

    const CaptureDesc desc{.size = {320, 240}, .depth = true, .ids = true};
    const Projection lens =
        Projection::from_intrinsics({.fx = 300, .fy = 300, .cx = 159.5, .cy = 119.5}, desc.size);
    const std::array cameras{Viewpoint::looking_at({0, 2, 5}, dvec3(0), lens),
                             Viewpoint::looking_at({5, 2, 1}, dvec3(0), lens)};

    std::vector<Capture> views;
    for (const double x : {-1.0, 0.0, 1.0}) {
        scene.transform(ball).set_position({x, 0, 0});
        views = scene.capture(cameras, desc); // all cameras are drawn together
        std::cout << "With the ball at x = " << x << ", the second camera sees it in "
                  << std::ranges::count(views[1].ids(), Scene::id_of(ball)) << " pixels\n";
    }

    const std::filesystem::path picture = argc > 1 ? argv[1] : "training_data.png";
    save_image(views[0].image(), picture);
    save_depth(views[0].depth(), desc.size, std::filesystem::path(picture).replace_extension(".depth.npy"));
    save_ids(views[0].ids(), desc.size, std::filesystem::path(picture).replace_extension(".ids.npy"));
    save_id_names(scene.id_names(), std::filesystem::path(picture).replace_extension(".ids.json"));
}
