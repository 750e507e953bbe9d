#pragma once

#include "tessera/graph/pass.hpp"

#include <optional>

/// For passes that draw with the hardware rasteriser.
namespace tessera::graph {

/// Like `color_attachment`, this is for an image that the pass clears.
inline constexpr Usage depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};

struct Attachment {
    ImageId image;
    std::optional<vec4> clear; ///< depth takes x; none keeps what is there
};

/// Begins drawing into one or more images of one size, with the viewport and the scissor over all of it.
/// vkCmdEndRendering() ends that.
void begin_rendering(const Recorder& pass, std::span<const Attachment> colors, const Attachment& depth = {});

/// Sets both the viewport and the scissor.
void set_viewport(const Recorder& pass, ivec2 corner, uvec2 size);

} // namespace tessera::graph
