// Flying among pillars, with input as state and as signals, and a Dear ImGui panel.

#include <tessera/app/cameras.hpp>
#include <tessera/tessera.hpp>

#include <imgui.h>

using namespace tessera;

namespace {

void add_pillars(Scene& scene, Resources& resources) {
    const Ref<Geometry> pillar = resources.create_geometry(
        {.mesh = shapes::cube(), .material = resources.create_pbr({.base_color = {0.8, 0.45, 0.25, 1}})});
    for (int x = -10; x < 10; ++x) {
        for (int z = -10; z < 10; ++z) {
            const double height = 3 + 2 * std::sin(x * 1.3 + z * z);
            scene.create({.position = {4 * x + 2, height / 2, 4 * z}, .scale = {1, height, 1}},
                         MeshRenderer{pillar});
        }
    }
    scene.create({},
                 MeshRenderer{resources.create_geometry({.mesh = shapes::plane({.size = vec2(400)})}),
                              resources.create_pbr({.base_color = {0.35, 0.35, 0.3, 1}, .roughness = 0.9F})});
}

void on_key(App& app, const KeyEvent& event) {
    if (event.key == Key::escape) {
        app.quit();
    }
}

} // namespace

int main(int argc, char** argv) {
    App app(parse_arguments(argc, argv, {.title = "Fly-through"}));
    Scene& scene = app.scene();
    add_pillars(scene, app.resources());
    scene.lighting = app.resources().studio_lighting();
    scene.lighting.fog.density = 0.02F;
    scene.settings = {.anti_aliasing = AntiAliasing::fxaa, .shadow_distance = 60};

    FlyCamera flyer(app, Pose::looking_at({0, 6, 30}, {-6, 1, 0}));
    flyer.camera().background.color = {0.55, 0.65, 0.75, 1};
    app.events().sink<KeyEvent>().connect<&on_key>(app);
    app.add_system(Stage::update, [&] { flyer.update(); });
    app.add_system(Stage::render, [&] {
        ImGui::Begin("Flight", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
        ImGui::TextUnformatted("WASD flies, and the right mouse button looks around");
        ImGui::SliderFloat("Speed", &flyer.speed, 1, 20);
        ImGui::SliderFloat("Fog", &scene.lighting.fog.density, 0, 0.1F);
        ImGui::End();
    });
    app.run();
}
