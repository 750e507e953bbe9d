// Light spreads as a wave front of bits, 64 cells to a word, through a chunk and the 16 cells around it.

#include "meshing/light.hpp"

#include "bits.hpp"

#include <utility>

namespace tessera::voxel {
namespace {

constexpr int margin = 16;
constexpr int volume_side = chunk_side + 2 * margin;
constexpr LightSample open_cell = 1U << open_cells_shift;
/// The padded chunk, in the coordinates used here.
constexpr Box core{ivec3(margin - 1), ivec3(margin + chunk_side + 1)};
constexpr std::uint64_t core_bits = ((1ULL << padded_side) - 1) << (margin - 1);

using Slab = std::array<std::uint64_t, volume_side>;
using Volume = std::array<Slab, volume_side>;

class Flood {
public:
    Flood(const Volume& open, int shift, Padded<LightSample>& light)
        : dark_(open), shift_(shift), light_(light) {}

    /// Adds cells to the front, which has the light `level`.
    void add(int y, int z, std::uint64_t cells, int level) {
        front_[y][z] |= cells;
        layers_ |= cells != 0 ? 1ULL << y : 0;
        brighten(y, z, cells & dark_[y][z], level);
    }

    /// The same for cells whose light is already written.
    void add_lit(int y, const Slab& cells) {
        std::uint64_t any = 0;
        for (int z = 0; z < volume_side; ++z) {
            front_[y][z] = cells[z];
            dark_[y][z] &= ~cells[z];
            any |= cells[z];
        }
        layers_ |= any != 0 ? 1ULL << y : 0;
    }

    /// Moves the front on by one cell, to where the light is `level`. Only cells within `reach` of the core
    /// count.
    void advance(int level, int reach) {
        const std::uint64_t touched = std::exchange(layers_, 0);
        Slab below = front_[core.min.y - reach - 1];
        for (int y = core.min.y - reach; y < core.max.y + reach; ++y) {
            if ((touched >> (y - 1) & 7U) == 0) {
                continue;
            }
            const Slab own = front_[y];
            std::uint64_t any = 0;
            for (int z = 1; z < volume_side - 1; ++z) {
                const std::uint64_t next =
                    (own[z] << 1U | own[z] >> 1U | own[z - 1] | own[z + 1] | below[z] | front_[y + 1][z]) &
                    dark_[y][z];
                front_[y][z] = next;
                any |= next;
            }
            below = own;
            if (any != 0) {
                layers_ |= 1ULL << y;
                for (int z = 1; z < volume_side - 1; ++z) {
                    brighten(y, z, front_[y][z], level);
                }
            }
        }
    }

private:
    void brighten(int y, int z, std::uint64_t cells, int level) {
        dark_[y][z] &= ~cells;
        if ((cells & core_bits) != 0 && core.contains({margin, y, z})) {
            LightSample* row = &light_[padded_index({0, y - margin, z - margin})];
            for_each_bit(cells & core_bits,
                         [&](int x) { row[x - margin] |= static_cast<LightSample>(level << shift_); });
        }
    }

    Volume dark_; ///< open, and not yet reached
    Volume front_{};
    std::uint64_t layers_ = 0; ///< that the front is in
    int shift_;
    Padded<LightSample>& light_;
};

/// Starts each cell as opaque, dark, or in full daylight, and returns whether any is dark.
bool write_daylight(const Volume& open, const Volume& daylight, Padded<LightSample>& light) {
    std::uint64_t dark = 0;
    for_each_cell({core.min, {core.min.x + 1, core.max.y, core.max.z}}, [&](ivec3 first) {
        LightSample* row = &light[padded_index(first - margin)];
        const std::uint64_t lit = daylight[first.y][first.z] & core_bits;
        const std::uint64_t unlit = open[first.y][first.z] & core_bits & ~lit;
        constexpr LightSample day = open_cell | max_light << sky_light_shift;
        std::fill_n(row, padded_side, lit == core_bits ? day : (unlit == core_bits ? open_cell : 0));
        if (lit != core_bits && unlit != core_bits) {
            for_each_bit(lit, [&](int x) { row[x - core.min.x] = day; });
            for_each_bit(unlit, [&](int x) { row[x - core.min.x] = open_cell; });
        }
        dark |= unlit;
    });
    return dark != 0;
}

void flood_daylight(const Surroundings& around, const Volume& open, Padded<LightSample>& light) {
    Volume daylight{};
    for (int z = 0; z < volume_side; ++z) {
        for (int x = 0; x < volume_side; ++x) {
            if (const int floor = around.daylight_floor(x - margin, z - margin) + margin;
                floor < volume_side) {
                daylight[std::max(floor, 0)][z] |= 1ULL << x;
            }
        }
    }
    for (int y = 1; y < volume_side; ++y) {
        std::ranges::transform(daylight[y], daylight[y - 1], daylight[y].begin(), std::bit_or());
    }
    if (!write_daylight(open, daylight, light)) {
        return;
    }
    Flood flood(open, sky_light_shift, light);
    for (int y = 0; y < volume_side; ++y) {
        flood.add_lit(y, daylight[y]);
    }
    for (int level = max_light - around.scale(); level > 0; level -= around.scale()) {
        flood.advance(level, (level - 1) / around.scale());
    }
}

void flood_lamps(const Surroundings& around, const Volume& open, Padded<LightSample>& light) {
    std::vector<SealedChunk::Lamp> lamps;
    for_each_cell(Surroundings::steps, [&](ivec3 step) {
        for (const SealedChunk::Lamp& lamp : around.chunk(step).lamps()) {
            const ivec3 cell = step * chunk_side + lamp.cell + margin;
            if (core.grown(lamp.light - 1).contains(cell)) {
                lamps.push_back({cell, lamp.light});
            }
        }
    });
    if (lamps.empty()) {
        return;
    }
    std::ranges::sort(lamps, {}, &SealedChunk::Lamp::light);
    Flood flood(open, block_light_shift, light);
    for (int level = lamps.back().light; level > 0; level -= around.scale()) {
        flood.advance(level, std::min((level - 1) / around.scale(), margin - 2));
        for (; !lamps.empty() && lamps.back().light > level - around.scale(); lamps.pop_back()) {
            flood.add(lamps.back().cell.y, lamps.back().cell.z, 1ULL << lamps.back().cell.x, level);
        }
    }
}

} // namespace

void flood_light(const Surroundings& around, Padded<LightSample>& light) {
    Volume open;
    for (int y = 0; y < volume_side; ++y) {
        for (int z = 0; z < volume_side; ++z) {
            open[y][z] = ~around.wide_row(y - margin, z - margin, &SealedChunk::RowMasks::opaque);
        }
    }
    flood_daylight(around, open, light);
    flood_lamps(around, open, light);
}

void append_lit(const Quad& quad, const Padded<LightSample>& light, LitQuads& lit) {
    constexpr std::array steps{1, padded_side * padded_side, padded_side};
    const int across = steps[width_axis(quad.face)];
    const int up = steps[height_axis(quad.face)];
    const LightSample* front = &light[padded_index(quad.cells().min + normal_of(quad.face))];

    const std::size_t first = lit.samples.size();
    lit.samples.resize(first + static_cast<std::size_t>((quad.width + 1) * (quad.height + 1)));
    LightSample* samples = &lit.samples[first];
    for (int v = 0, index = 0; v <= quad.height; ++v) {
        const LightSample* cell = front + v * up;
        for (int u = 0; u <= quad.width; ++u, cell += across) {
            samples[index++] =
                static_cast<LightSample>(cell[0] + cell[-across] + cell[-up] + cell[-across - up]);
        }
    }
    // Light does not pass between two blocks that meet at an edge.
    for (int corner = 0; corner < 4; ++corner) {
        const int u = corner & 1;
        const int v = corner >> 1;
        const LightSample* own = front + u * (quad.width - 1) * across + v * (quad.height - 1) * up;
        if ((own[(2 * u - 1) * across] | own[(2 * v - 1) * up]) == 0) {
            samples[v * quad.height * (quad.width + 1) + u * quad.width] = *own;
        }
    }
    if (std::equal(samples + 1, lit.samples.data() + lit.samples.size(), samples)) {
        lit.samples.resize(first + 1);
    }
    lit.quads.push_back(quad);
    lit.sample_ends.push_back(static_cast<std::uint32_t>(lit.samples.size()));
}

} // namespace tessera::voxel
