#pragma once

#include "passes/post.hpp"
#include "passes/temporal.hpp"
#include "views/view.hpp"

namespace tessera::render {

/// What one view of a target carries from frame to frame.
struct ViewHistory {
    OcclusionHistory occlusion;
    ShadowCache shadows;
    TemporalHistory temporal;
    gpu::Image sum;               ///< of the samples of one picture
    gpu::Image ambient_occlusion; ///< which they all share
};

/// One sample of a stack of views, which have one background.
struct ViewJob {
    std::span<const View> views;
    const Lighting& lighting;
    uvec2 size;
    Destination destination;
    std::uint32_t sample = 0;
    std::uint32_t sample_count = 1;
    float time = 0;
    bool shows_progress = false; ///< writes the average so far, and not only that of all samples
};

/// Whether the frame's views can share their passes. Filters that reach far would mix one with the next.
[[nodiscard]] bool can_stack(const Frame& frame, std::span<const std::pair<std::uint32_t, Bin>> bins);

/// The whole pipeline, from culling to the finished picture.
void add_view_passes(PassContext& context, const ViewJob& job, ViewHistory& history);

} // namespace tessera::render
