#pragma once

#include "tessera/assets/mesh.hpp"

namespace tessera {

inline constexpr std::uint32_t max_cluster_triangles = 128;
inline constexpr std::uint32_t max_cluster_vertices = 128;

/// How far a simplified patch of surface may lie from the original, in the mesh's units, and where it is.
struct LodError {
    Sphere bounds;
    float error = 0;
};

/// A small patch of triangles: the unit of culling, LOD choice and rasterising.
///
/// A cluster is drawn when its own error is too small to see and its parent's is not. Clusters that were
/// simplified together share one `parent`, which equals the `self` of all that replace them. A parent's
/// error is no smaller than its child's and its sphere encloses the child's, so from any viewpoint the
/// clusters chosen cover the surface exactly once, without cracks.
struct Cluster {
    Sphere bounds;
    /// Every triangle faces away from an eye for which
    /// dot(center - eye, cone_axis) >= cone_cutoff * distance(center, eye) + radius.
    vec3 cone_axis{0};
    float cone_cutoff = 1;
    LodError self;   ///< the error is 0 for original triangles
    LodError parent; ///< the error is infinite if nothing replaces this cluster
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t first_triangle = 0;
    std::uint32_t triangle_count = 0;
};

/// Only the first level is sure to cover the whole surface: a part that resists simplifying skips levels.
struct ClusteredMesh {
    std::vector<Cluster> clusters;          ///< by level, from the original triangles to the coarsest
    std::vector<std::uint32_t> level_sizes; ///< clusters in each level
    std::vector<std::uint32_t> vertices;    ///< indices into the mesh's own vertices, which all levels share
    std::vector<std::uint32_t> triangles;   ///< three indices into a cluster's vertices, in bytes 0 to 2
};

/// Splits a valid mesh into clusters and, if asked, builds coarser levels above them. The result depends
/// only on the input, not on the number of threads. Without levels, a quicker and slightly looser split is
/// used, which suits geometry that changes often. Lines and points give no clusters. Errors allow for skins
/// and morph targets; spheres and cones are those of the undeformed mesh.
[[nodiscard]] ClusteredMesh build_clusters(const MeshData& mesh, bool with_lods = true);

} // namespace tessera
