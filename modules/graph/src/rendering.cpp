#include "tessera/graph/rendering.hpp"

#include "tessera/core/error.hpp"

#include <array>

namespace tessera::graph {

void begin_rendering(const Recorder& pass, std::span<const Attachment> colors, const Attachment& depth) {
    std::array<VkRenderingAttachmentInfo, 4> infos{}; // as many as every device allows
    if (colors.empty() || colors.size() > infos.size()) {
        throw Error("a pass can draw into one to four colour attachments");
    }
    const auto describe = [&](const Attachment& attachment, const Usage& usage) {
        const vec4 clear = attachment.clear.value_or(vec4(0));
        return VkRenderingAttachmentInfo{
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = attachment.image ? pass.image(attachment.image).view() : VK_NULL_HANDLE,
            .imageLayout = usage.layout,
            .loadOp = attachment.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .clearValue = {{.float32 = {clear.r, clear.g, clear.b, clear.a}}}};
    };
    for (std::size_t index = 0; index < colors.size(); ++index) {
        infos[index] = describe(colors[index], color_attachment);
    }
    const VkRenderingAttachmentInfo depth_info = describe(depth, depth_attachment);
    const uvec2 size = pass.image(colors.front().image).desc().size;
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = {.extent = {size.x, size.y}},
                                    .layerCount = 1,
                                    .colorAttachmentCount = static_cast<std::uint32_t>(colors.size()),
                                    .pColorAttachments = infos.data(),
                                    .pDepthAttachment = &depth_info};
    vkCmdBeginRendering(pass.handle(), &rendering);
    set_viewport(pass, ivec2(0), size);
}

void set_viewport(const Recorder& pass, ivec2 corner, uvec2 size) {
    const vec4 area(corner, size);
    const VkViewport viewport{area.x, area.y, area.z, area.w, 0, 1};
    const VkRect2D scissor{{corner.x, corner.y}, {size.x, size.y}};
    vkCmdSetViewport(pass.handle(), 0, 1, &viewport);
    vkCmdSetScissor(pass.handle(), 0, 1, &scissor);
}

} // namespace tessera::graph
