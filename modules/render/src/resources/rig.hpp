#pragma once

#include "shared/deformation.h"
#include "tessera/assets/mesh.hpp"

#include <span>

namespace tessera::render {

/// What the CPU knows of a geometry's skin and morph targets.
struct RigData {
    shader::RigLayout layout{};
    std::uint64_t drawn_words = 0; ///< the part of the rig that a posed copy has too
    Bounds rest;
    std::vector<Bounds> joint_boxes;  ///< around the vertices that each joint moves, at rest
    std::vector<Bounds> morph_deltas; ///< around each target's changes in position

    /// A box that holds the mesh in a pose. A skinned vertex is a weighted mean of what its joints make of
    /// it, so it stays within the box around all that they make of theirs.
    [[nodiscard]] Bounds posed_bounds(std::span<const mat4> joints, std::span<const float> weights) const;
};

/// Appends the mesh's skin and morph targets to its packed `words`. `layout` already says where the rest is.
[[nodiscard]] RigData append_rig(const MeshData& mesh, const shader::RigLayout& layout,
                                 std::vector<std::uint32_t>& words);

} // namespace tessera::render
