#pragma once

#include "obj/parser.hpp"

namespace tessera::obj {

/// Consecutive elements of a file that have the same settings.
struct Run {
    std::span<Corner> corners;
    std::uint32_t smoothing_group = 0; ///< 0 is flat
    Topology topology = Topology::triangles;
};

/// Adds normals to the file for the corners in smoothing groups that have none. It takes all runs at once
/// because a group stays smooth across materials.
void add_smooth_normals(File& file, std::span<const Run> runs);

/// An indexed mesh with a vertex for each different corner. The runs, at least one, have the same topology.
[[nodiscard]] MeshData build_mesh(const File& file, std::span<const Run> runs);

} // namespace tessera::obj
