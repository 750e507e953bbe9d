#include "forward/forward.hpp"

#include "forward/forward.h"
#include "resources/store.hpp"
#include "views/view.hpp"

namespace tessera::bench {
namespace {

#include "spirv.inc"

constexpr graph::Usage depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};

template <typename Item>
gpu::Buffer upload(graph::Graph& graph, const std::vector<Item>& items) {
    const graph::ByteRange whole{0, items.size() * sizeof(Item)};
    gpu::Buffer buffer(graph.device(), {"baseline", whole.size});
    std::memcpy(graph.upload(graph.import(buffer), whole).data(), items.data(), whole.size);
    return buffer;
}

VkRenderingAttachmentInfo cleared(const gpu::Image& image, const graph::Usage& usage) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = image.view(),
            .imageLayout = usage.layout,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
}

} // namespace

ForwardBaseline::ForwardBaseline(Renderer& renderer, const MeshData& mesh, std::span<const dvec3> positions,
                                 PbrDesc material, const Lighting& lighting, const Viewpoint& viewpoint,
                                 uvec2 size)
    : graph_(renderer.device()),
      pipeline_(renderer.device(), gpu::GraphicsPipelineDesc{.name = "forward",
                                                             .vertex_shader = spirv[0].second,
                                                             .fragment_shader = spirv[1].second,
                                                             .constants = {64, 64, shader::shade_environment},
                                                             .color_formats = {VK_FORMAT_R8G8B8A8_UNORM},
                                                             .depth_test = true,
                                                             .cull_back_faces = true}),
      color_(renderer.device(),
             {.name = "baseline", .size = size, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}),
      positions_(upload(graph_, mesh.positions)),
      normals_(upload(graph_, mesh.normals)),
      indices_(upload(graph_, mesh.indices)),
      view_(upload(graph_, std::vector{render::make_view({viewpoint, size})})),
      material_(std::move(material)) {
    std::vector<vec3> offsets;
    for (const dvec3& position : positions) {
        offsets.emplace_back(position - viewpoint.position);
    }
    offsets_ = upload(graph_, offsets);

    const PlacedLight& sun = lighting.lights.at(0);
    sun_ = upload(graph_, std::vector{shader::Light{.direction = glm::normalize(sun.direction),
                                                    .intensity = sun.light.color * sun.light.intensity}});
    render::Store& store = *renderer.resources().store();
    store.flush();
    const Environment::Images& environment = lighting.environment->images();
    inputs_ =
        upload(graph_, std::vector{shader::ShadeInputs{
                           .lighting = {.directional_count = 1, .environment_intensity = environment.scale},
                           .lights = sun_.address(),
                           .specular_cube = environment.specular.sampled_index(),
                           .irradiance_cube = environment.irradiance.sampled_index(),
                           .brdf_table = store.brdf_table.sampled_index()}});
}

void ForwardBaseline::draw() {
    const uvec2 size = color_.desc().size;
    const graph::ImageId depth = graph_.create_image({"depth", size, VK_FORMAT_D32_SFLOAT});
    const graph::Pass pass = graph_.add_pass("forward", graph::Shaders::graphics);
    for (const gpu::Buffer* buffer : {&positions_, &normals_, &offsets_, &view_, &sun_, &inputs_}) {
        pass.reads(graph_.import(*buffer));
    }
    pass.uses(graph_.import(indices_), {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT})
        .uses(graph_.import(color_), graph::color_attachment)
        .uses(depth, depth_attachment)
        .run([&](const graph::Recorder& recorder) {
            const VkRect2D area{.extent = {size.x, size.y}};
            const VkViewport viewport{0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1};
            const VkRenderingAttachmentInfo color = cleared(color_, graph::color_attachment);
            const VkRenderingAttachmentInfo depths = cleared(recorder.image(depth), depth_attachment);
            const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                            .renderArea = area,
                                            .layerCount = 1,
                                            .colorAttachmentCount = 1,
                                            .pColorAttachments = &color,
                                            .pDepthAttachment = &depths};
            vkCmdBeginRendering(recorder.handle(), &rendering);
            vkCmdSetViewport(recorder.handle(), 0, 1, &viewport);
            vkCmdSetScissor(recorder.handle(), 0, 1, &area);
            recorder.bind(pipeline_,
                          shader::ForwardArguments{view_.address(), inputs_.address(), positions_.address(),
                                                   normals_.address(), offsets_.address(),
                                                   material_.base_color, material_.roughness});
            vkCmdBindIndexBuffer(recorder.handle(), indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(recorder.handle(), static_cast<std::uint32_t>(indices_.size() / 4),
                             static_cast<std::uint32_t>(offsets_.size() / sizeof(vec3)), 0, 0, 0);
            vkCmdEndRendering(recorder.handle());
        });
    graph_.device().wait(graph_.submit().ticket);
}

Image ForwardBaseline::read() {
    const graph::Readback pixels = graph_.read_back(graph_.import(color_));
    graph_.submit();
    return {color_.desc().size, PixelFormat::rgba8, {pixels.bytes().begin(), pixels.bytes().end()}};
}

} // namespace tessera::bench
