#pragma once

#include "tessera/core/math.hpp"

#include <span>
#include <vector>

namespace tessera {

/// The same triangles, in an order in which each run of `run` lies together. It works on all cores.
[[nodiscard]] std::vector<std::uint32_t> in_runs(std::span<const vec3> positions,
                                                 std::span<const std::uint32_t> indices, std::size_t run);

} // namespace tessera
