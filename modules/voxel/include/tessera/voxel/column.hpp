#pragma once

#include "tessera/voxel/generator.hpp"

#include <memory>

namespace tessera::voxel {

/// A chunk that no longer changes, with what meshing and lighting read of it. Threads share these freely.
class SealedChunk {
public:
    /// Bit x stands for cell x.
    struct RowMasks {
        std::uint32_t present = 0;
        std::uint32_t opaque = 0;
        std::uint32_t shading = 0; ///< stops daylight from falling straight on
    };

    struct Lamp {
        ivec3 cell;
        int light;
    };

    /// All air.
    SealedChunk() : masks_(1) {}
    /// Throws if it holds an id of max_blocks or more.
    SealedChunk(BlockChunk blocks, const BlockRegistry& registry);

    [[nodiscard]] const BlockChunk& blocks() const { return blocks_; }
    [[nodiscard]] const RowMasks& masks(int y, int z) const {
        return masks_[masks_.size() == 1 ? 0 : y * chunk_side + z];
    }
    [[nodiscard]] std::span<const Lamp> lamps() const { return lamps_; }
    [[nodiscard]] bool is_air() const { return blocks_.is_uniform() && masks_.front().present == 0; }

private:
    BlockChunk blocks_;
    std::vector<RowMasks> masks_;
    std::vector<Lamp> lamps_;
};

using SharedChunk = std::shared_ptr<const SealedChunk>;

/// A snapshot of a column. An edit makes a new one.
class Column {
public:
    Column(const ColumnKey& key, std::vector<SharedChunk> chunks);

    [[nodiscard]] const ColumnKey& key() const { return key_; }
    /// From the bottom.
    [[nodiscard]] const std::vector<SharedChunk>& chunks() const { return chunks_; }
    /// Cells count from the column's lowest corner. Above and below it is air.
    [[nodiscard]] BlockId get(ivec3 cell) const {
        const auto index = static_cast<std::size_t>(cell.y >> chunk_shift);
        return index < chunks_.size() ? chunks_[index]->blocks()[cell & (chunk_side - 1)] : air;
    }
    /// The lowest cell that daylight falls straight on.
    [[nodiscard]] int daylight_floor(int x, int z) const { return daylight_floors_[z * chunk_side + x]; }

private:
    ColumnKey key_;
    std::vector<SharedChunk> chunks_;
    std::array<std::int16_t, std::size_t{chunk_side} * chunk_side> daylight_floors_{};
};

using SharedColumn = std::shared_ptr<const Column>;

/// A column and the eight around it: all that its mesh and light depend on.
struct Neighborhood {
    std::array<SharedColumn, 9> columns; ///< x runs fastest

    [[nodiscard]] const Column& at(ivec2 step) const { return *columns[(step.y + 1) * 3 + step.x + 1]; }
    [[nodiscard]] const Column& middle() const { return at({0, 0}); }
};

} // namespace tessera::voxel
