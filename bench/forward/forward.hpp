#pragma once

#include "harness.hpp"

namespace tessera::bench {

/// The baseline: an instanced, indexed draw for each mesh, in the scene's order, with a depth test and
/// back-face culling, straight into the finished picture. It uses the engine's own materials, light grid and
/// lighting code. Nodes may have positions, but no parents, turns or scales.
[[nodiscard]] Side forward_side(std::function<ModelData(const Options&)> load, const dvec3& eye,
                                const BenchDesc& desc = {});

} // namespace tessera::bench
