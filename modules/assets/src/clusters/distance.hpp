#pragma once

#include "tessera/core/math.hpp"

#include <span>

namespace tessera {

/// How far two versions of a surface lie from each other at most, in either direction (their Hausdorff
/// distance), estimated from samples. Neither may be empty. It is quickest when triangles that follow each
/// other in a list are near each other.
[[nodiscard]] float surface_distance(std::span<const vec3> positions, std::span<const std::uint32_t> fine,
                                     std::span<const std::uint32_t> coarse);

} // namespace tessera
