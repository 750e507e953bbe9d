#include "forward/forward.hpp"

#include "passes/lights.hpp"
#include "tessera/graph/rendering.hpp"
#include "views/view.hpp"

namespace tessera::bench {
namespace {

#include "spirv.inc"

using render::when;

bool blends(const ForwardDraw& draw) {
    return draw.material->state().alpha_mode == AlphaMode::blend;
}

bool is_in_view(const vec4& sphere, const shader::View& view) {
    const vec4 center(vec3(sphere) - view.origin_high, 1);
    return std::ranges::all_of(view.planes,
                               [&](const vec4& plane) { return glm::dot(plane, center) >= -sphere.w; });
}

render::LightBuffers add_lights(graph::Graph& graph, render::Store& store, const Lighting& lighting,
                                const render::Views& views) {
    const render::SceneBuffers no_scene;
    const render::Capacities capacities;
    const RenderSettings settings{.shadows = false};
    render::PassContext context{graph, store, no_scene, settings, capacities, {}, {graph, 1}};
    render::ShadowCache no_shadows;
    return add_light_passes(context, lighting, views.records, no_shadows);
}

} // namespace

gpu::Buffer Forward::upload_bytes(std::span<const std::byte> bytes) {
    if (bytes.empty()) {
        return {};
    }
    gpu::Buffer buffer(graph.device(), {"baseline", bytes.size()});
    std::ranges::copy(bytes, graph.upload(graph.import(buffer), {0, bytes.size()}).begin());
    return buffer;
}

gpu::Ticket Forward::submit(const ForwardScene& scene, const Viewpoint& viewpoint) {
    const uvec2 size = bench.target.desc().size;
    if (!picture_) {
        const bool encodes = std::ranges::any_of(scene.draws, blends);
        picture_ = gpu::Image(graph.device(),
                              {.name = "baseline",
                               .size = size,
                               .format = encodes ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    }
    add_pass(scene, std::span(&viewpoint, 1), size, {graph.import(picture_)});
    return graph.submit().ticket;
}

void Forward::draw(const ForwardScene& scene, const Viewpoint& viewpoint) {
    graph.device().wait(submit(scene, viewpoint));
}

Image Forward::read() {
    const graph::Readback pixels = graph.read_back(graph.import(picture_));
    graph.submit();
    return {picture_.desc().size, PixelFormat::rgba8, {pixels.bytes().begin(), pixels.bytes().end()}};
}

Forward::Stack Forward::add_capture(const ForwardScene& scene, std::span<const Viewpoint> viewpoints,
                                    uvec2 size) {
    const uvec2 whole = size * uvec2(1, viewpoints.size());
    const std::vector planes{graph.create_image({"colour", whole, VK_FORMAT_R8G8B8A8_UNORM}),
                             graph.create_image({"distance", whole, VK_FORMAT_R32_SFLOAT}),
                             graph.create_image({"ids", whole, VK_FORMAT_R32_UINT})};
    add_pass(scene, viewpoints, size, planes);
    return {graph.read_back(planes[0]), graph.read_back(planes[1]), graph.read_back(planes[2])};
}

void Forward::report(const std::string& variant, const FrameFunction& frame) {
    if (!bench.options().first_picture.empty()) {
        frame(0);
        save_image(read(), bench.options().first_picture);
        return;
    }
    Result result = time_frames(frame);
    inspect(result, read(), bench.options().picture_file(variant));
    Bench::report(variant, result);
}

void Forward::add_pass(const ForwardScene& scene, std::span<const Viewpoint> viewpoints, uvec2 size,
                       const std::vector<graph::ImageId>& colors) {
    render::Store& store = *bench.resources.store();
    store.flush();
    std::vector<shader::View> cameras;
    for (const Viewpoint& viewpoint : viewpoints) {
        cameras.push_back(render::make_view({viewpoint, size}));
    }
    const render::Views views = render::Views::stack(graph, std::move(cameras));
    const render::LightBuffers lights = add_lights(graph, store, scene.lighting, views);
    const graph::ByteRange all_inputs{0, views.count() * sizeof(shader::ShadeInputs)};
    const graph::BufferId inputs = graph.create_buffer("inputs", all_inputs.size);
    const std::span<std::byte> staging = graph.upload(inputs, all_inputs);
    const graph::BufferId materials = graph.import(store.materials.buffer());
    const graph::ImageId depth = graph.create_image({"depth", views.image_size(), VK_FORMAT_D32_SFLOAT});

    const graph::Pass forward = lights.declare(graph.add_pass("forward", graph::Shaders::graphics))
                                    .reads(views.buffer, inputs, materials)
                                    .uses(graph.import(scene.indices),
                                          {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT})
                                    .uses(depth, graph::depth_attachment);
    for (const gpu::Buffer& buffer : scene.buffers) {
        forward.reads(graph.import(buffer));
    }
    std::vector<graph::Attachment> attachments;
    std::vector<VkFormat> formats;
    for (const graph::ImageId color : colors) {
        forward.uses(color, graph::color_attachment);
        attachments.push_back({color, vec4(0)});
        formats.push_back(graph.desc(color).format);
    }
    forward.run([=, this, &scene](const graph::Recorder& pass) {
        lights.write_inputs(lights.shared_inputs(pass), staging);
        graph::begin_rendering(pass, attachments, {depth, vec4(0)});
        vkCmdBindIndexBuffer(pass.handle(), scene.indices.handle(), 0, VK_INDEX_TYPE_UINT32);
        shader::ForwardArguments arguments{pass.address(views.buffer), pass.address(inputs),
                                           pass.address(materials)};
        // An ordinary engine has the driver sample its light.
        const std::uint32_t options = lights.shade_options() & ~shader::shade_from_tables;
        for (const shader::View& view : views.records) {
            graph::set_viewport(pass, ivec2(0, view.first_row), size);
            for (const ForwardDraw& draw : scene.draws) {
                if (is_in_view(draw.bounds, view)) {
                    arguments.mesh = draw.mesh;
                    arguments.material = draw.material->gpu_index();
                    pass.bind(pipeline_for(draw, options | draw.options, formats), arguments);
                    vkCmdDrawIndexed(pass.handle(), draw.range.indexCount, draw.range.instanceCount,
                                     draw.range.firstIndex, draw.range.vertexOffset,
                                     draw.range.firstInstance);
                }
            }
            arguments.view += sizeof(shader::View);
            arguments.inputs += sizeof(shader::ShadeInputs);
        }
        vkCmdEndRendering(pass.handle());
    });
}

const gpu::Pipeline& Forward::pipeline_for(const ForwardDraw& draw, std::uint32_t options,
                                           const std::vector<VkFormat>& formats) {
    render::Store& store = *bench.resources.store();
    const RenderState& state = draw.material->state();
    const std::uint32_t bin = store.materials[draw.material->gpu_index()].bin;
    gpu::Pipeline& pipeline = pipelines_[{bin, state.double_sided, options}];
    if (!pipeline) {
        options |= when(state.alpha_mode == AlphaMode::mask, shader::forward_masked) |
                   when(blends(draw), shader::forward_blended) |
                   when(formats[0] == VK_FORMAT_R8G8B8A8_SRGB, shader::forward_linear);
        const auto bins = store.bins.live();
        const std::uint32_t features = std::map(bins.begin(), bins.end()).at(bin).features;
        const std::uint32_t lanes = store.device.is_cpu() ? 8 : 64;
        gpu::GraphicsPipelineDesc desc{.name = "forward",
                                       .vertex_shader = spirv[0].second,
                                       .fragment_shader = spirv[formats.size() == 1 ? 1 : 2].second,
                                       .constants = {lanes, lanes, options, features},
                                       .color_formats = formats,
                                       .depth_test = true,
                                       .cull_back_faces = !state.double_sided,
                                       .depth_write = !blends(draw)};
        desc.blend = blends(draw) ? gpu::blend_over : desc.blend;
        pipeline = gpu::Pipeline(store.device, desc);
    }
    return pipeline;
}

void report_beyond_forward(const std::string& variant, Result result, const std::string& note) {
    result.draws_more = true;
    Bench::report(variant, result, note);
}

} // namespace tessera::bench
