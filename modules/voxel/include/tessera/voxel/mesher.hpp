#pragma once

#include "tessera/voxel/column.hpp"

namespace tessera::voxel {

/// A chunk's quads are sorted by the material that they need.
enum class Layer : std::uint8_t { opaque, glowing, cut_out, transparent };
inline constexpr std::size_t layer_count = 4;

[[nodiscard]] Layer layer_of(const BlockTraits& block);

/// By Layer.
using ChunkMesh = std::array<LitQuads, layer_count>;

/// Meshes and lights chunk `index` of the middle column. Light is never stored: it is flooded afresh from the
/// blocks, in some tens of microseconds, so it cannot go stale.
[[nodiscard]] ChunkMesh mesh_chunk(const Neighborhood& columns, int index, const BlockRegistry& registry);

/// The opaque faces on one side of that chunk which the next column hides. They close the column
/// where its neighbour is drawn at another level, so that no crack can open between the two.
[[nodiscard]] LitQuads mesh_seam(const Neighborhood& columns, int index, Face side,
                                 const BlockRegistry& registry);

/// For each column of any level whose mesh or light World::take_changes() bears on, a bit for each such
/// chunk.
[[nodiscard]] std::map<ColumnKey, std::uint32_t> find_stale_chunks(std::span<const Box> changes);

} // namespace tessera::voxel
