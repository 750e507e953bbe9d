// The render graph with no renderer: one pass iterates a Julia set, another colours it, and it is read back.
// The graph is printed for Graphviz.

#include <tessera/assets/image.hpp>
#include <tessera/graph/graph.hpp>
#include <tessera/render/shader_source.hpp>

#include <iostream>

using namespace tessera;

constexpr const char* iterate_glsl = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { uint escape; };

void main() {
    vec2 size = imageSize(images[escape]), z = (gl_GlobalInvocationID.xy - size / 2) / size.y * 1.9;
    float steps = 0;
    for (; steps < 200 && dot(z, z) < 256; ++steps) z = vec2(z.x * z.x - z.y * z.y - 0.8, 2 * z.x * z.y + 0.17);
    imageStore(images[escape], ivec2(gl_GlobalInvocationID.xy), vec4(steps + 4 - log2(log2(max(dot(z, z), 2)))));
})";

constexpr const char* colour_glsl = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { uint escape; uint picture; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float heat = saturate(fetch(escape, pixel).r / 110);
    imageStore(images[picture], pixel, vec4(pow(vec3(heat), vec3(1.3, 0.8, 0.5)), 1));
})";

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    const gpu::Device device;
    const gpu::Pipeline iterate = compile_compute(device, {"iterate.glsl", iterate_glsl});
    const gpu::Pipeline colour = compile_compute(device, {"colour.glsl", colour_glsl});
    const uvec2 size(640, 360);
    const uvec3 groups(size / 8U, 1);

    graph::Graph graph(device);
    const graph::ImageId escape = graph.create_image({"escape times", size, VK_FORMAT_R32_SFLOAT});
    const graph::ImageId picture = graph.create_image({"picture", size});
    graph.add_pass("iterate").writes(escape).run(
        [=](const graph::Recorder& pass) { pass.dispatch(iterate, pass.storage(escape), groups); });
    graph.add_pass("colour").reads(escape).writes(picture).run([=](const graph::Recorder& pass) {
        pass.dispatch(colour, uvec2(pass.sampled(escape), pass.storage(picture)), groups);
    });
    const graph::Readback pixels = graph.read_back(picture);
    std::cout << graph.to_graphviz();
    graph.submit();

    save_image({size, PixelFormat::rgba8, {pixels.bytes().begin(), pixels.bytes().end()}}, argv[1]);
}
