#pragma once

#include "tessera/assets/clusters.hpp"

namespace tessera::render {

/// Clusters for a mesh of lines or points, in its own order, with a degenerate triangle for each.
[[nodiscard]] ClusteredMesh build_thin_clusters(const MeshData& mesh);

} // namespace tessera::render
