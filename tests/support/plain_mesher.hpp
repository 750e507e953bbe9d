#pragma once

#include "tessera/voxel/greedy.hpp"

namespace tessera::test {

/// One quad for each face that shows: what the greedy mesher is checked and timed against.
inline void append_plain_quads(const voxel::Padded<voxel::BlockId>& blocks,
                               std::span<const std::uint8_t> is_opaque, std::vector<voxel::Quad>& quads) {
    using namespace voxel;
    for_each_cell({ivec3(0), ivec3(chunk_side)}, [&](ivec3 cell) {
        const BlockId block = blocks[padded_index(cell)];
        if (block == air) {
            return;
        }
        for (const Face face : all_faces) {
            if (const BlockId next = blocks[padded_index(cell + normal_of(face))];
                next != block && is_opaque[next] == 0) {
                quads.push_back({static_cast<std::uint8_t>(cell.x), static_cast<std::uint8_t>(cell.y),
                                 static_cast<std::uint8_t>(cell.z), face, 1, 1, block});
            }
        }
    });
}

} // namespace tessera::test
