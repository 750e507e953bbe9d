#include "tessera/voxel/mesher.hpp"

#include "meshing/light.hpp"

namespace tessera::voxel {
namespace {

/// Most chunks are air, or lie deep in rock or water.
bool has_no_surface(const Surroundings& around) {
    const BlockChunk& own = around.chunk(ivec3(0)).blocks();
    return around.chunk(ivec3(0)).is_air() ||
           (own.is_uniform() && std::ranges::all_of(neighbors_6, [&](ivec3 step) {
                const BlockChunk& other = around.chunk(step).blocks();
                return other.is_uniform() && other[ivec3(0)] == own[ivec3(0)];
            }));
}

void gather(const Surroundings& around, Padded<BlockId>& blocks, Occupancy& occupancy) {
    for (int y = -1; y <= chunk_side; ++y) {
        for (int z = -1; z <= chunk_side; ++z) {
            const SealedChunk* const* chunks = around.along(y, z);
            const auto row = [&](int which) -> const BlockChunk::Row& {
                return chunks[which]->blocks().row(y & (chunk_side - 1), z & (chunk_side - 1));
            };
            BlockId* first = &blocks[padded_index({0, y, z})];
            first[-1] = row(0).back();
            std::ranges::copy(row(1), first);
            first[chunk_side] = row(2).front();
            occupancy.present[padded_row(y, z)] =
                around.wide_row(y, z, &SealedChunk::RowMasks::present) >> 15U;
            occupancy.opaque[padded_row(y, z)] = around.wide_row(y, z, &SealedChunk::RowMasks::opaque) >> 15U;
        }
    }
}

} // namespace

Layer layer_of(const BlockTraits& block) {
    if (block.opaque()) {
        return block.light > 0 ? Layer::glowing : Layer::opaque;
    }
    return block.look == Look::cut_out ? Layer::cut_out : Layer::transparent;
}

ChunkMesh mesh_chunk(const Neighborhood& columns, int index, const BlockRegistry& registry) {
    const Surroundings around(columns, index);
    if (has_no_surface(around)) {
        return {};
    }
    Padded<BlockId> blocks;
    Occupancy occupancy;
    gather(around, blocks, occupancy);
    std::vector<Quad> quads;
    append_greedy_quads(blocks, occupancy, quads);
    if (quads.empty()) {
        return {};
    }

    Padded<LightSample> light;
    flood_light(around, light);
    ChunkMesh mesh;
    for (Quad quad : quads) {
        const BlockTraits& block = registry.traits(quad.kind);
        quad.kind = block.textures[index_of(quad.face)];
        append_lit(quad, light, mesh[static_cast<std::size_t>(layer_of(block))]);
    }
    return mesh;
}

std::map<ColumnKey, std::uint32_t> find_stale_chunks(std::span<const Box> changes) {
    std::map<ColumnKey, std::uint32_t> stale;
    for (const Box& change : changes) {
        for (int level = 0; level <= max_level; ++level) {
            const Box chunks = change.moved({0, -world_box.min.y, 0})
                                   .coarsened(level)
                                   .grown(max_light)
                                   .coarsened(chunk_shift);
            for_each_cell(chunks, [&](ivec3 chunk) {
                // Only the detailed level knows how far down the daylight has changed.
                stale[{level, chunk.x, chunk.z}] |= level > 0 ? ~0U : 1U << std::max(chunk.y, 0);
            });
        }
    }
    return stale;
}

} // namespace tessera::voxel
