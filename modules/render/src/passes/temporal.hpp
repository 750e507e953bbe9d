#pragma once

#include "passes/shading.hpp"

namespace tessera::render {

/// What temporal anti-aliasing keeps from one frame for the next.
struct TemporalHistory {
    std::uint32_t frames = 0;
    std::array<gpu::Image, 2> colors; ///< written in turn
    shader::View view{};
    gpu::Buffer instances;
    std::uint32_t instance_count = 0;
    std::uint64_t scene_version = 0;
};

/// Blends this frame's colour with the history's. `jitter` is in pixels.
[[nodiscard]] graph::ImageId add_temporal_passes(PassContext& context, const Views& view,
                                                 const Visibility& visibility, graph::ImageId color,
                                                 vec2 jitter, TemporalHistory& history);

} // namespace tessera::render
