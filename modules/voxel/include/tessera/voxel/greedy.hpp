#pragma once

#include "tessera/voxel/blocks.hpp"
#include "tessera/voxel/quad.hpp"

namespace tessera::voxel {

inline constexpr int padded_side = chunk_side + 2;
/// A chunk and one layer of cells around it.
inline constexpr Box padded_box{ivec3(-1), ivec3(chunk_side + 1)};

[[nodiscard]] constexpr int padded_row(int y, int z) {
    return (y + 1) * padded_side + z + 1;
}
[[nodiscard]] constexpr int padded_index(ivec3 cell) {
    return padded_row(cell.y, cell.z) * padded_side + cell.x + 1;
}

template <typename Value>
using Padded = std::array<Value, std::size_t{padded_side} * padded_side * padded_side>;

/// For each padded row, a mask whose bit x + 1 stands for cell x.
struct Occupancy {
    using Masks = std::array<std::uint64_t, std::size_t{padded_side} * padded_side>;
    Masks present; ///< not air
    Masks opaque;
};

/// `is_opaque` has an entry for each block that occurs.
[[nodiscard]] Occupancy find_occupancy(const Padded<BlockId>& blocks,
                                       std::span<const std::uint8_t> is_opaque);

/// Appends quads, face by face, that cover each face whose neighbour is neither opaque nor the same block.
void append_greedy_quads(const Padded<BlockId>& blocks, const Occupancy& occupancy, std::vector<Quad>& quads);

} // namespace tessera::voxel
