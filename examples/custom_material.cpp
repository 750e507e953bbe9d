// A material of one's own: a surface function that gets the engine's lights and shadows.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

constexpr const char* inlay_glsl = R"(
void surface(Fragment fragment, Parameters parameters, inout Surface result) {
    vec3 at = fragment.local_position * parameters.frequency;
    float wave = dot(sin(at), cos(at.yzx));
    float gold = 1 - smoothstep(0.16, 0.22, abs(wave));
    result.base_color = mix(parameters.glaze, vec3(1, 0.77, 0.34), gold);
    result.metallic = gold;
    result.roughness = mix(0.12, 0.35, gold);
})";

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    Renderer renderer;
    Resources& resources = renderer.resources();
    const Ref<Material> inlay =
        resources.create_material({.name = "inlay",
                                   .shader = {"inlay.glsl", inlay_glsl},
                                   .parameters = {{"glaze", vec3(1)}, {"frequency", 10.0F}}});

    Scene scene(renderer);
    const Ref<Geometry> ball = resources.create_geometry({.mesh = shapes::sphere()});
    float x = -1.15F;
    for (const vec3& glaze : {vec3(0.02, 0.06, 0.3), vec3(0.02, 0.25, 0.18), vec3(0.4, 0.03, 0.03)}) {
        const Ref<MaterialInstance> instance = resources.create_instance(inlay);
        instance->set("glaze", glaze);
        instance->set("frequency", 16 + 6 * x);
        scene.create({{x, 0.5, 0}}, MeshRenderer{ball, instance});
        x += 1.15F;
    }
    scene.create({}, MeshRenderer{resources.create_geometry({.mesh = shapes::plane({.size = vec2(30)})}),
                                  resources.create_pbr({.base_color = {0.3, 0.27, 0.24, 1}})});
    scene.create(Pose::looking_at({0, 2.2, 4}, {0, 0.4, 0}), Camera{.projection = {.fov_degrees = 30}});
    save_image(scene.render({.size = {640, 360}}), argv[1]);
}
