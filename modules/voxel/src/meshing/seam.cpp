#include "tessera/voxel/mesher.hpp"

namespace tessera::voxel {
namespace {

/// Two levels' surfaces seldom differ by more than this many cells, so deeper faces show only in caves.
constexpr int lit_depth = 8;

/// One upright strip of a seam, as quads with one sample each.
struct Strip {
    std::vector<Quad> quads;
    std::vector<LightSample> samples;

    [[nodiscard]] bool looks_like(const Strip& other) const {
        return samples == other.samples &&
               std::ranges::equal(quads, other.quads, [](const Quad& a, const Quad& b) {
                   return a.y == b.y && a.height == b.height && a.kind == b.kind;
               });
    }

    void append_to(LitQuads& seam) const {
        for (std::size_t index = 0; index < quads.size(); ++index) {
            seam.quads.push_back(quads[index]);
            seam.samples.push_back(samples[index]);
            seam.sample_ends.push_back(static_cast<std::uint32_t>(seam.samples.size()));
        }
    }
};

/// No light was flooded into the solid cells in front of a seam, so it goes by depth.
LightSample guess_light(int depth, int scale, bool under_water) {
    const int sky =
        under_water ? std::max(max_light - depth * scale, 0) : (depth <= lit_depth ? max_light : 0);
    return static_cast<LightSample>(4 * (1 << open_cells_shift | sky << sky_light_shift));
}

void find_strip(const Neighborhood& columns, ivec3 bottom, Face side, const BlockRegistry& registry,
                Strip& strip) {
    const ivec3 step = normal_of(side);
    const Column& own = columns.middle();
    const SealedChunk& chunk = *own.chunks()[bottom.y / chunk_side];
    const SealedChunk& next = *columns.at({step.x, step.z}).chunks()[bottom.y / chunk_side];
    const ivec3 facing = (bottom + step) & (chunk_side - 1);
    const int floor = own.daylight_floor(bottom.x, bottom.z);
    const bool under_water =
        registry.traits(own.get({bottom.x, floor - 1, bottom.z})).look == Look::transparent;
    strip.quads.clear();
    strip.samples.clear();
    for (int y = 0; y < chunk_side; ++y) {
        const ivec3 cell = bottom + ivec3(0, y, 0);
        if ((chunk.masks(y, cell.z).opaque >> cell.x & next.masks(y, facing.z).opaque >> facing.x & 1U) ==
            0) {
            continue;
        }
        const BlockTraits& block = registry.traits(chunk.blocks()[{cell.x, y, cell.z}]);
        const Quad quad{static_cast<std::uint8_t>(cell.x),
                        static_cast<std::uint8_t>(y),
                        static_cast<std::uint8_t>(cell.z),
                        side,
                        1,
                        1,
                        block.textures[index_of(side)]};
        const LightSample light = guess_light(floor - 1 - cell.y, own.key().scale(), under_water);
        if (!strip.quads.empty() && strip.quads.back().y + strip.quads.back().height == y &&
            strip.quads.back().kind == quad.kind && strip.samples.back() == light) {
            ++strip.quads.back().height;
        } else {
            strip.quads.push_back(quad);
            strip.samples.push_back(light);
        }
    }
}

} // namespace

LitQuads mesh_seam(const Neighborhood& columns, int index, Face side, const BlockRegistry& registry) {
    LitQuads seam;
    if (columns.middle().chunks()[index]->is_air()) {
        return seam;
    }
    ivec3 bottom(0, index * chunk_side, 0);
    bottom[axis_of(side)] = is_positive(side) ? chunk_side - 1 : 0;
    Strip growing;
    Strip strip;
    for (int& along = bottom[width_axis(side)]; along < chunk_side; ++along) {
        find_strip(columns, bottom, side, registry, strip);
        if (strip.looks_like(growing)) {
            std::ranges::for_each(growing.quads, [](Quad& quad) { ++quad.width; });
        } else {
            growing.append_to(seam);
            std::swap(growing, strip);
        }
    }
    growing.append_to(seam);
    return seam;
}

} // namespace tessera::voxel
