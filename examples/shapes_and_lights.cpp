// Generated shapes at dusk: shadows from a point and a spot light, bloom, ambient occlusion and fog.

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
    const auto place = [&](const MeshData& mesh, const dvec3& position, const PbrDesc& material) {
        return scene.create({position}, MeshRenderer{resources.create_geometry({.mesh = mesh}),
                                                     resources.create_pbr(material)});
    };
    place(shapes::plane({.size = vec2(400)}), {0, 0, 0},
          {.base_color = {0.5, 0.5, 0.5, 1}, .roughness = 0.7F});
    place(shapes::cube(vec3(0.8F)), {-1.9, 0.4, 0.3}, {.base_color = {0.8, 0.25, 0.15, 1}});
    place(shapes::cone({.height = 1.4F}), {-1.1, 0.7, -1.4}, {.base_color = {0.9, 0.85, 0.75, 1}});
    place(shapes::capsule({.radius = 0.35F, .height = 1.5F}), {0.6, 0.75, -1.7},
          {.base_color = {0.15, 0.5, 0.45, 1}});
    place(shapes::sphere({.radius = 0.55F}), {1.8, 0.55, -0.2},
          {.base_color = {1, 0.77, 0.34, 1}, .metallic = 1, .roughness = 0.3F});
    place(shapes::torus(), {0.5, 0.125, 1.3}, {.base_color = {0.2, 0.3, 0.8, 1}, .roughness = 0.3F});

    // The bulb must not shade the light inside it.
    const Entity bulb = place(shapes::sphere({.radius = 0.1F}), {0, 1, 0}, {.emissive = {40, 24, 10}});
    scene.registry().patch<MeshRenderer>(bulb, [](MeshRenderer& mesh) { mesh.casts_shadows = false; });
    scene.registry().emplace<Light>(
        bulb,
        Light{.type = LightType::point, .color = {1, 0.65, 0.35}, .intensity = 7, .casts_shadows = true});
    scene.create(Pose::looking_at({4, 5, 3}, {0.5, 0, 0}), Light{.type = LightType::spot,
                                                                 .color = {0.45, 0.65, 1},
                                                                 .intensity = 70,
                                                                 .inner_degrees = 16,
                                                                 .outer_degrees = 26,
                                                                 .casts_shadows = true});

    const vec3 dusk(0.04, 0.05, 0.09);
    scene.lighting = {.environment = resources.studio_lighting().environment,
                      .environment_intensity = 0.15F,
                      .fog = {.color = dusk, .density = 0.04F}};
    scene.settings.bloom = 0.06F;
    scene.settings.ambient_occlusion_radius = 0.5F;
    scene.create(Pose::looking_at({0, 3.2, 5.2}, {0, 0.3, 0}), Camera{.projection = {.fov_degrees = 40}});
    save_image(scene.render({.size = {640, 360}}), argv[1]);
}
