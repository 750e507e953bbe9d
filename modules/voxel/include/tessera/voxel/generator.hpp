#pragma once

#include "tessera/voxel/blocks.hpp"
#include "tessera/voxel/chunk.hpp"
#include "tessera/voxel/quad.hpp"

#include <functional>

namespace tessera::voxel {

/// Where blocks can be. All outside is air.
inline constexpr Box world_box{{-1'000'000'000, -128, -1'000'000'000}, {1'000'000'000, 384, 1'000'000'000}};
inline constexpr int max_level = 7;

using BlockChunk = Chunk<BlockId, chunk_side>;

/// A stack of chunks, from the bottom of the world to its top. At level n a cell stands for 2^n blocks a
/// side.
struct ColumnKey {
    int level = 0;
    int x = 0; ///< counted in columns of that level
    int z = 0;

    /// The detailed one that holds a block.
    [[nodiscard]] static ColumnKey of(ivec3 block) {
        return {0, block.x >> chunk_shift, block.z >> chunk_shift};
    }

    [[nodiscard]] int scale() const { return 1 << level; }
    [[nodiscard]] int cells_high() const { return world_box.size().y >> level; }
    [[nodiscard]] int chunk_count() const { return divide_up(cells_high(), chunk_side); }
    /// In blocks.
    [[nodiscard]] Box box() const {
        const int side = chunk_side << level;
        return {{x * side, world_box.min.y, z * side}, {(x + 1) * side, world_box.max.y, (z + 1) * side}};
    }
    [[nodiscard]] ColumnKey beside(ivec2 step) const { return {level, x + step.x, z + step.y}; }

    auto operator<=>(const ColumnKey&) const = default;
};

/// A column for a generator to fill. It starts as air. Cells count from its lowest corner.
class ColumnDraft {
public:
    ColumnDraft(const ColumnKey& column, std::uint64_t world_seed)
        : key(column), seed(world_seed), chunks(column.chunk_count()) {}

    [[nodiscard]] Box cells() const { return {ivec3(0), {chunk_side, key.cells_high(), chunk_side}}; }
    /// The block that a cell shows: the one in its middle.
    [[nodiscard]] ivec3 block_of(ivec3 cell) const {
        return key.box().min + cell * key.scale() + key.scale() / 2;
    }
    /// The cells that show blocks in `blocks`.
    [[nodiscard]] Box cells_of(const Box& blocks) const {
        const Box shifted = blocks.intersection(key.box()).moved(key.scale() - 1 - block_of(ivec3(0)));
        return {shifted.min >> key.level, shifted.max >> key.level};
    }

    /// `cell` must be among cells().
    [[nodiscard]] BlockId get(ivec3 cell) const {
        return chunks[cell.y >> chunk_shift][cell & (chunk_side - 1)];
    }
    void set(ivec3 cell, BlockId block) { chunks[cell.y >> chunk_shift].set(cell & (chunk_side - 1), block); }
    /// `blocks` is in the world's coordinates and may reach beyond the column, so this suits any level.
    void fill(const Box& blocks, BlockId block);

    ColumnKey key;
    std::uint64_t seed;
    std::vector<BlockChunk> chunks; ///< from the bottom
};

/// Makes the parts of a world that nobody has edited.
struct Generator {
    /// A saved world holds only its edits, so it opens only with the same name and version.
    std::string name = "empty";
    std::uint32_t version = 1;
    /// Called from several threads at once. The result must depend on nothing but the key and the seed.
    std::function<void(ColumnDraft&)> generate;
};

/// Oceans, beaches, rivers, hills, mountains, caves, biomes and trees, with the sea up to y = 0. It adds its
/// blocks to the registry, except those whose names are there already.
[[nodiscard]] Generator make_landscape(BlockRegistry& blocks);

} // namespace tessera::voxel
