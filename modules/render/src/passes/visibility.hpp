#pragma once

#include "passes/culling.hpp"

namespace tessera::render {

/// What the camera sees.
struct Visibility {
    graph::BufferId samples;
    graph::BufferId slots;
    graph::BufferId layers;         ///< none if nothing is blended
    std::uint64_t first_layers = 0; ///< where in that buffer each pixel's first one is named
    std::uint32_t layer_counter = 0;
};

/// The last frame's depth, from which this one guesses what is hidden.
struct OcclusionHistory {
    gpu::Buffer pyramid;
    shader::View view{};
};

/// Culls and rasterises a stack of views. Occlusion culling needs `history`, and a stack of one.
[[nodiscard]] Visibility add_visibility_passes(PassContext& context, const Views& view,
                                               OcclusionHistory* history, Purpose purpose);

/// Draws the depth of all shadow casters into `depths`, for any number of views.
void add_shadow_passes(PassContext& context, const Views& views, graph::BufferId depths);

} // namespace tessera::render
