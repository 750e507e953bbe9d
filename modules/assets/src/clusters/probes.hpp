#pragma once

#include "tessera/assets/mesh.hpp"

namespace tessera {

/// How far each vertex moves in each of a few trial poses.
using Probes = std::vector<std::vector<vec3>>;

/// Poses that stand for all that a mesh may take, so that its LODs can be judged in them too: at most four
/// for morph targets and two for a skin. A rigid mesh has none.
[[nodiscard]] Probes make_probes(const MeshData& mesh);

} // namespace tessera
