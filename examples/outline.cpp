// A pass of one's own, which draws ink wherever the id image changes.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

constexpr const char* outline_glsl = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { uint ids; uint color; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), last = imageSize(images[color]) - 1;
    if (any(greaterThan(pixel, last))) return;
    uint own = imageLoad(uint_images[ids], pixel).r;
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 beside = clamp(pixel + 2 * ivec2(tap % 3 - 1, tap / 3 - 1), ivec2(0), last);
        if (imageLoad(uint_images[ids], beside).r != own) imageStore(images[color], pixel, vec4(0, 0, 0, 1));
    }
})";

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    Renderer renderer;
    const gpu::Pipeline outline = compile_compute(renderer.device(), {"outline.glsl", outline_glsl});
    const auto add_outline = [&](ViewImages& view) {
        view.graph.add_pass("outline").modifies(view.ids, view.color).run([=](const graph::Recorder& pass) {
            pass.dispatch(outline, uvec2(pass.storage(view.ids), pass.storage(view.color)),
                          {divide_up(view.size, uvec2(8)), 1});
        });
    };

    Scene scene(renderer);
    const auto place = [&](const MeshData& mesh, const dvec3& position, const vec4& color) {
        scene.create({position}, MeshRenderer{renderer.resources().create_geometry({.mesh = mesh}),
                                              renderer.resources().create_pbr({.base_color = color})});
    };
    place(shapes::cone(), {-0.75, 0, 0}, {0.9, 0.2, 0.1, 1});
    place(shapes::sphere(), {0, 0, -0.4}, {1, 0.7, 0.1, 1});
    place(shapes::torus(), {0.65, -0.3, 0.2}, {0.1, 0.4, 0.8, 1});
    scene.create(Pose::looking_at({0, 1.1, 2.1}, {0, -0.15, 0}),
                 Camera{.background = {{0.9, 0.85, 0.75, 1}}, .add_passes = add_outline});
    save_image(scene.render({.size = {640, 360}}), argv[1]);
}
