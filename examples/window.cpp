// An interactive window: drag to orbit, scroll to zoom, hold space to stop the spin.

#include <tessera/app/cameras.hpp>
#include <tessera/tessera.hpp>

using namespace tessera;

int main(int argc, char** argv) {
    App app(parse_arguments(argc, argv, {.title = "Window"}));
    Scene& scene = app.scene();
    scene.settings.anti_aliasing = AntiAliasing::fxaa;

    const Entity ring = scene.create(
        {}, MeshRenderer{app.resources().create_geometry({.mesh = shapes::torus()}),
                         app.resources().create_pbr(
                             {.base_color = {1, 0.75, 0.3, 1}, .metallic = 1, .roughness = 0.3F})});
    OrbitCamera camera(app);

    float angle = 0;
    app.add_system(Stage::update, [&] {
        angle += app.input().is_down(Key::space) ? 0 : static_cast<float>(app.time().delta);
        scene.transform(ring).set_rotation(glm::angleAxis(angle, vec3(1, 0, 0)));
        camera.update();
    });
    app.run();
}
