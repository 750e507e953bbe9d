#pragma once

#include "clusters/patch.hpp"
#include "clusters/probes.hpp"

#include <optional>

namespace tessera {

struct Simplified {
    std::vector<std::uint32_t> indices;
    /// How much shading and textures moved, as a length. It is an average, so it bounds nothing.
    float appearance_error = 0;
};

/// About half of the patch's triangles `indices`, or nothing if too few can go. Vertices whose entry in
/// `locked` is 1 stay; it has a 0 or a 1 for each vertex of the patch.
[[nodiscard]] std::optional<Simplified> simplify(const MeshData& mesh, const Probes& probes,
                                                 const Patch& patch, std::span<const std::uint32_t> indices,
                                                 std::span<const std::uint8_t> locked);

} // namespace tessera
