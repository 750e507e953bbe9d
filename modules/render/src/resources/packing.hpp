#pragma once

#include "resources/rig.hpp"
#include "tessera/render/geometry.hpp"

namespace tessera::render {

/// A geometry in the layout that shared/scene.h describes. Making one needs no device.
struct PackedGeometry {
    std::vector<std::uint32_t> words;
    shader::Geometry record{}; ///< all but `first_word` and `material`
    Bounds bounds;
    std::uint64_t triangle_count = 0;
    std::uint32_t attributes = 0; ///< the vertex formats of all its meshes
    std::optional<RigData> rig;
};

/// Throws if a mesh is not valid, or if the levels' distances do not rise.
[[nodiscard]] PackedGeometry pack_geometry(const MeshData& mesh, bool automatic_lods,
                                           std::span<const GeometryLevel> levels = {});

} // namespace tessera::render
