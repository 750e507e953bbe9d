// Ripples whose mesh is replaced in every frame, while earlier frames are still on the GPU.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

MeshData ripples(float time) {
    constexpr std::uint32_t side = 128;
    std::vector<float> heights;
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const vec2 at = vec2(index % side, index / side) / float{side - 1} * 4.0F - 2.0F;
        float& height = heights.emplace_back();
        for (const vec2& drop : {vec2(-0.7, 0.3), vec2(0.8, -0.4)}) {
            const float distance = glm::distance(at, drop);
            height += 0.06F * std::cos(13 * distance - 6 * time) / (1 + 2 * distance * distance);
        }
    }
    return shapes::height_field({.heights = heights, .samples = uvec2(side), .size = vec2(4)});
}

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    Renderer renderer;
    Resources& resources = renderer.resources();
    const Ref<Geometry> water = resources.create_geometry(
        {.material = resources.create_pbr(
             {.base_color = {0.1, 0.45, 0.6, 1}, .metallic = 0.7F, .roughness = 0.25F})});
    Scene scene(renderer);
    scene.create({}, MeshRenderer{water});
    scene.create(Pose::looking_at({0, 2.3, 1.7}, {0, 0, 0.1}), Camera{.projection = {.fov_degrees = 30}});
    scene.settings.anti_aliasing = AntiAliasing::fxaa;

    constexpr float time_step = 1 / 60.0F;
    Target target(resources, {.size = {640, 360}});
    for (int frame = 0; frame < 10; ++frame) {
        water->update(ripples(static_cast<float>(frame) * time_step));
        scene.submit(target, time_step);
    }
    save_image(renderer.read(target), argv[1]);
}
