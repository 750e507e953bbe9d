#pragma once

#include "tessera/voxel/column.hpp"
#include "tessera/voxel/greedy.hpp"

namespace tessera::voxel {

/// The 27 chunks around one, read in its own coordinates, which here run from -32 to 63.
class Surroundings {
public:
    Surroundings(const Neighborhood& columns, int index) : columns_(columns), index_(index) {
        for_each_cell(steps, [&](ivec3 step) {
            const std::vector<SharedChunk>& chunks = columns.at({step.x, step.z}).chunks();
            const int place = index + step.y;
            chunks_[place_of(step)] =
                place >= 0 && place < std::ssize(chunks) ? chunks[place].get() : &beyond_;
        });
    }
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;

    static constexpr Box steps{ivec3(-1), ivec3(2)};

    [[nodiscard]] const SealedChunk& chunk(ivec3 step) const { return *chunks_[place_of(step)]; }
    /// The three chunks that a row along x passes through.
    [[nodiscard]] const SealedChunk* const* along(int y, int z) const {
        return &chunks_[place_of({-1, y >> chunk_shift, z >> chunk_shift})];
    }
    /// The 64 bits of one kind of mask from x = -16 on.
    [[nodiscard]] std::uint64_t wide_row(int y, int z, std::uint32_t SealedChunk::RowMasks::* kind) const {
        const SealedChunk* const* chunks = along(y, z);
        const auto part = [&](int which) {
            return std::uint64_t{chunks[which]->masks(y & (chunk_side - 1), z & (chunk_side - 1)).*kind};
        };
        return part(0) >> 16U | part(1) << 16U | part(2) << 48U;
    }
    [[nodiscard]] int daylight_floor(int x, int z) const {
        return columns_.at({x >> chunk_shift, z >> chunk_shift})
                   .daylight_floor(x & (chunk_side - 1), z & (chunk_side - 1)) -
               index_ * chunk_side;
    }
    [[nodiscard]] int scale() const { return columns_.middle().key().scale(); }

private:
    [[nodiscard]] static int place_of(ivec3 step) { return (step.y + 1) * 9 + (step.z + 1) * 3 + step.x + 1; }

    const Neighborhood& columns_;
    int index_;
    SealedChunk beyond_; ///< above and below the world
    std::array<const SealedChunk*, 27> chunks_{};
};

} // namespace tessera::voxel
