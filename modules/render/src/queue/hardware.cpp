#include "queue/hardware.hpp"

#include "tessera/graph/rendering.hpp"

namespace tessera::render {
namespace {

constexpr graph::Usage vertex_input{VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT |
                                        VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT,
                                    VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT};

constexpr graph::Usage also(graph::Usage usage, VkAccessFlags2 access) {
    usage.access |= access;
    return usage;
}

/// Records one draw. None depends on what a callback left.
struct DrawRecorder {
    const graph::Recorder& pass;
    const QueueBuffers& buffers;
    const HardwareDraw& draw;
    uvec2 size;

    void record() const {
        const VkRect2D rect = scissor();
        vkCmdSetScissor(pass.handle(), 0, 1, &rect);
        std::visit(*this, draw.what);
    }

    [[nodiscard]] VkRect2D scissor() const {
        const ivec2 first(draw.scissor);
        const uvec2 extent = ivec2(draw.scissor.z, draw.scissor.w) - first;
        return {{first.x, first.y}, {extent.x, extent.y}};
    }

    void bind(graph::BufferId items) const {
        pass.bind(
            draw.pipeline,
            shader::DrawArguments{draw.to_clip, pass.address(items), pass.address(buffers.vertices),
                                  pass.address(buffers.paints),
                                  pass.address(buffers.bytes) + (draw.setup ? draw.setup->parameters : 0),
                                  draw.setup ? draw.setup->paint : shader::no_index, draw.opaque ? 1U : 0U});
    }

    void operator()(const HardwareDraw::Items& items) const {
        bind(items.buffer);
        vkCmdDraw(pass.handle(), 6 * items.count, 1, 6 * items.first, 0);
    }

    void operator()(const Primitive* primitive) const {
        bind(buffers.items);
        VkBuffer bytes = pass.buffer(buffers.bytes).handle();
        for (std::uint32_t stream = 0; stream < primitive->layout.stream_count; ++stream) {
            vkCmdBindVertexBuffers(pass.handle(), stream, 1, &bytes, &primitive->streams[stream]);
        }
        if (primitive->index_type) {
            vkCmdBindIndexBuffer(pass.handle(), bytes, primitive->indices, *primitive->index_type);
            vkCmdDrawIndexed(pass.handle(), primitive->count, 1, primitive->first, 0, 0);
        } else {
            vkCmdDraw(pass.handle(), primitive->count, 1, primitive->first, 0);
        }
    }

    void operator()(const HardwareDraw::FinishedPicture& picture) const {
        shader::PictureArguments arguments = picture.arguments;
        arguments.color = pass.sampled(picture.color);
        arguments.distances = picture.distances ? pass.sampled(picture.distances) : shader::no_index;
        pass.bind(draw.pipeline, arguments);
        vkCmdDraw(pass.handle(), 3, 1, 0, 0);
    }

    void operator()(const CustomCommand* custom) const {
        custom->record({pass, size, scissor(), draw.to_clip});
        pass.restore_bindings();
        graph::set_viewport(pass, ivec2(0), size);
    }
};

} // namespace

void add_hardware_pass(graph::Graph& graph, std::string_view name, const QueueBuffers& buffers,
                       const Attachments& attachments, std::pmr::vector<HardwareDraw> draws) {
    const VkAccessFlags2 loads_depth =
        attachments.clear_depth ? 0 : VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    const graph::Pass step =
        buffers.add_pass(graph, name, graph::Shaders::graphics)
            .uses(buffers.bytes, vertex_input)
            .uses(attachments.color, also(graph::color_attachment, VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT))
            .uses(attachments.depth, also(graph::depth_attachment, loads_depth));
    for (const HardwareDraw& draw : draws) {
        if (const auto* items = std::get_if<HardwareDraw::Items>(&draw.what)) {
            step.reads(items->buffer);
        } else if (const auto* picture = std::get_if<HardwareDraw::FinishedPicture>(&draw.what)) {
            step.reads(picture->color, picture->distances);
        }
    }
    const uvec2 size = graph.desc(attachments.color).size;
    step.run([&buffers, attachments, size, draws = std::move(draws)](const graph::Recorder& pass) {
        graph::begin_rendering(
            pass, std::array{graph::Attachment{attachments.color}},
            {attachments.depth, attachments.clear_depth ? std::optional(vec4(0)) : std::nullopt});
        for (const HardwareDraw& draw : draws) {
            DrawRecorder{pass, buffers, draw, size}.record();
        }
        vkCmdEndRendering(pass.handle());
    });
}

} // namespace tessera::render
