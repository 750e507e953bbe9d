#include "tessera/voxel/column.hpp"

#include "bits.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera::voxel {
namespace {

struct RowSurvey {
    SealedChunk::RowMasks masks;
    std::uint32_t lamps = 0;
};

/// Each run of one block is looked up once.
RowSurvey survey(const BlockChunk::Row& row, const BlockRegistry& registry) {
    RowSurvey result;
    for (int x = 0; x < chunk_side;) {
        const BlockId block = row[x];
        if (block >= max_blocks) {
            throw Error(fmt::format("a chunk holds block {}, which is in no registry", block));
        }
        const int first = x;
        while (x < chunk_side && row[x] == block) {
            ++x;
        }
        const auto run = static_cast<std::uint32_t>((std::uint64_t{1} << x) - (std::uint64_t{1} << first));
        const BlockTraits& traits = registry.traits(block);
        result.masks.present |= block != air ? run : 0;
        result.masks.opaque |= traits.opaque() ? run : 0;
        result.masks.shading |= traits.clear ? 0 : run;
        result.lamps |= traits.light > 0 ? run : 0;
    }
    return result;
}

} // namespace

void ColumnDraft::fill(const Box& blocks, BlockId block) {
    const Box wanted = cells_of(blocks);
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        const Box part =
            wanted.moved({0, -chunk_side * static_cast<int>(index), 0}).intersection(BlockChunk::box);
        if (part == BlockChunk::box) {
            chunks[index] = BlockChunk(block);
        } else if (!part.empty()) {
            for_each_cell({part.min, {part.min.x + 1, part.max.y, part.max.z}}, [&](ivec3 first) {
                std::fill_n(&chunks[index].edit_row(first.y, first.z)[first.x], part.size().x, block);
            });
        }
    }
}

SealedChunk::SealedChunk(BlockChunk blocks, const BlockRegistry& registry) : blocks_(std::move(blocks)) {
    blocks_.compact();
    masks_.resize(blocks_.is_uniform() ? 1 : chunk_side * chunk_side);
    const BlockChunk::Row* surveyed = nullptr;
    RowSurvey found;
    for (int index = 0; index < chunk_side * chunk_side && (index < std::ssize(masks_) || found.lamps != 0);
         ++index) {
        const int y = index / chunk_side;
        const int z = index % chunk_side;
        const BlockChunk::Row& row = blocks_.row(y, z);
        if (&row != surveyed) {
            found = survey(row, registry);
            surveyed = &row;
        }
        masks_[blocks_.is_uniform() ? 0 : index] = found.masks;
        for_each_bit(found.lamps,
                     [&](int x) { lamps_.push_back({{x, y, z}, registry.traits(row[x]).light}); });
    }
}

Column::Column(const ColumnKey& key, std::vector<SharedChunk> chunks)
    : key_(key), chunks_(std::move(chunks)) {
    int top = static_cast<int>(chunks_.size()) * chunk_side;
    while (top > 0 && chunks_[top / chunk_side - 1]->is_air()) {
        top -= chunk_side;
    }
    for (int z = 0; z < chunk_side; ++z) {
        std::uint32_t lit = ~0U;
        for (int y = top - 1; y >= 0 && lit != 0; --y) {
            const std::uint32_t stopped = lit & chunks_[y / chunk_side]->masks(y % chunk_side, z).shading;
            for_each_bit(stopped, [&](int x) {
                daylight_floors_[z * chunk_side + x] = static_cast<std::int16_t>(y + 1);
            });
            lit &= ~stopped;
        }
    }
}

} // namespace tessera::voxel
