#pragma once

#include "tessera/assets/clusters.hpp"

#include <span>

namespace tessera {

enum class Split : std::uint8_t {
    by_surface, ///< grows connected clusters, which simplify and cull best
    by_place    ///< only cuts up space, several times as fast
};

/// Part of a mesh with its vertices numbered from 0, so that work on it costs nothing for the rest.
struct Patch {
    std::vector<std::uint32_t> vertices; ///< where each is in the mesh
    std::vector<vec3> positions;
    std::vector<std::uint32_t> indices;
};

/// A radius that reaches `distance`, however later float arithmetic rounds.
[[nodiscard]] inline float radius_for(double distance) {
    return static_cast<float>(distance * (1 + 1e-6));
}

/// The patch made of the triangles that `indices` lists.
[[nodiscard]] Patch make_patch(const MeshData& mesh, std::span<const std::uint32_t> indices);

/// Splits triangles of the patch into compact clusters, which refer to the mesh's vertices and have no error.
[[nodiscard]] ClusteredMesh split_patch(const Patch& patch, std::span<const std::uint32_t> indices,
                                        Split split);

/// The same for a whole mesh, on all cores.
[[nodiscard]] ClusteredMesh split_mesh(const MeshData& mesh, std::span<const std::uint32_t> indices,
                                       Split split);

/// Adds the clusters of `part` to the end of `whole`. Levels are left to the caller.
void append(ClusteredMesh& whole, const ClusteredMesh& part);

} // namespace tessera
