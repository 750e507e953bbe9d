#pragma once

#include "passes/context.hpp"

namespace tessera::render {

/// What views are drawn for, which decides what becomes of blended surfaces.
enum class Purpose : std::uint8_t {
    picture, ///< they become layers
    picking, ///< they count as opaque
    data,    ///< they count where their alpha is at least a half
    shadows  ///< they count where they stop at least half the light
};

/// The clusters that some views might draw, each in a slot.
struct Candidates {
    const Views& views;
    Purpose purpose = Purpose::picture;
    std::uint32_t capacity = 0;
    graph::BufferId slots;
    graph::BufferId lists; ///< what culling sorts the slots into
    std::uint32_t slot_counter = 0;
    std::uint32_t blended = 0; ///< the counter of that list, which both phases add to

    [[nodiscard]] bool for_shadows() const { return purpose == Purpose::shadows; }
    [[nodiscard]] std::uint32_t list_for_blended() const {
        return purpose == Purpose::picture
                   ? shader::blended_list
                   : (purpose == Purpose::picking ? shader::opaque_list : shader::masked_list);
    }
    /// Tells the shadow passes from the camera's in timings.
    [[nodiscard]] std::string pass_name(const char* step) const {
        return std::string(for_shadows() ? "shadow " : "") + step;
    }
};

/// The counters of the lists that one phase of culling filled.
struct Survivors {
    std::uint32_t opaque = 0;
    std::uint32_t masked = 0;
    std::uint32_t occluded = 0;
};

/// A depth pyramid, and the view that it was drawn from.
struct Occluders {
    graph::BufferId pyramid;
    graph::BufferId view;
};

[[nodiscard]] Candidates add_selection_passes(PassContext& context, const Views& views, Purpose purpose);
[[nodiscard]] Survivors add_early_culling(PassContext& context, const Candidates& candidates,
                                          const Occluders& guess);
/// Tests again what the early phase took to be hidden.
[[nodiscard]] Survivors add_late_culling(PassContext& context, const Candidates& candidates,
                                         const Survivors& early, const Occluders& drawn);

/// Builds the pyramid in `buffer`, which is replaced if it has the wrong size.
[[nodiscard]] graph::BufferId add_pyramid_passes(PassContext& context, const Views& view,
                                                 graph::BufferId samples, gpu::Buffer& buffer);

} // namespace tessera::render
