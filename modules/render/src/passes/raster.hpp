#pragma once

#include "passes/culling.hpp"

namespace tessera::render {

struct RasterJob {
    graph::BufferId target; ///< visibility samples, or depths for shadows
    /// Draws only this bin's clusters, and tests their alpha.
    std::optional<std::pair<std::uint32_t, Bin>> mask;
    /// Adds samples to these lists, and only reads the target.
    graph::BufferId layers;
    std::uint32_t layer_counter = 0;
};

/// Rasterises one of the lists that culling filled.
void add_raster_passes(PassContext& context, const Candidates& candidates, const RasterJob& job,
                       std::uint32_t list, std::uint32_t list_counter);

/// The `raster_` options that say which of a single camera's opaque triangles go to the hardware.
[[nodiscard]] std::uint32_t hardware_routing(const PassContext& context);

} // namespace tessera::render
