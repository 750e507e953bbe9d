#pragma once

#include "resources/rig.hpp"
#include "tessera/render/geometry.hpp"

#include <bit>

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

/// Throws if a quad leaves its chunk or lacks its light.
[[nodiscard]] PackedGeometry pack_quads(const voxel::LitQuads& lit, const QuadsDesc& desc);

/// Keeps the clusters of the next geometry in the pool aligned.
inline void align(std::vector<std::uint32_t>& words) {
    words.resize(divide_up<std::size_t>(words.size(), 4) * 4);
}

template <typename T>
std::uint32_t* put(std::uint32_t* words, const T& value) {
    return std::ranges::copy(std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value), words).out;
}

} // namespace tessera::render
