// Frames go on, showing a progress bar, while other threads read and prepare a model.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "Usage: " << argv[0] << " MODEL OUT.png\n";
        return 2;
    }
    Renderer renderer;
    Resources& resources = renderer.resources();
    Target target(resources, {.size = {640, 360}});
    Scene scene(renderer);
    scene.settings.anti_aliasing = AntiAliasing::fxaa;
    const Entity bar = scene.create({}, MeshRenderer{resources.default_geometry()});
    const Entity camera = scene.create({{0, 0, 1}}, Camera{.background = {{0.02, 0.02, 0.03, 1}}});

    Loading<Model> loading(argv[1]);
    Ref<Model> model;
    for (; !model; model = loading.poll(resources)) {
        scene.transform(bar).set_scale({loading.progress(), 0.02F, 1});
        scene.submit(target);
    }

    scene.destroy(bar);
    scene.add(model);
    const Viewpoint framed = Viewpoint::framing(model->bounds, target.desc().size);
    scene.transform(camera).set_pose({framed.position, framed.rotation});
    scene.registry().get<Camera>(camera).projection = framed.projection;
    scene.draw(target);
    save_image(renderer.read(target), argv[2]);
}
