#pragma once

#include "landscape/noise.hpp"
#include "tessera/voxel/generator.hpp"

/// The parts of the built-in generator. Saved worlds hold only their differences from what it makes, so
/// any change to its output needs a new version, with the old one kept.
namespace tessera::voxel {

enum class Biome : std::uint8_t { shore, plains, forest, desert, savanna, taiga, tundra, peak };

/// What the map says of one place.
struct Site {
    int height = 0; ///< of the first block above the ground
    Biome biome = Biome::shore;
    float tree_share = 0;    ///< of the plots that have one
    bool caves_open = false; ///< whether they may break through the ground
};

struct Palette {
    explicit Palette(BlockRegistry& blocks);

    BlockId bedrock, stone, dirt, grass, dry_grass, dark_grass, sand, sandstone, gravel, snow, water;
    BlockId log, birch_log, leaves, birch_leaves, needles, cactus, lava, crystal;
};

/// Each thing that needs chance has its own stream.
enum class Stream : std::uint8_t {
    continents,
    hills,
    ranges,
    ridges,
    rivers,
    heat,
    damp,
    patches,
    trees,
    tunnels,
    bends,
    caverns,
    crystals
};

[[nodiscard]] inline std::uint32_t seed_for(std::uint64_t seed, Stream stream) {
    return hash(static_cast<std::uint32_t>(seed),
                {static_cast<int>(seed >> 32U), static_cast<int>(stream), 0});
}

[[nodiscard]] std::vector<Site> survey_land(const Points& points, std::uint64_t seed);

/// The sites of a column's cells and of one more all round.
class SiteGrid {
public:
    explicit SiteGrid(const ColumnDraft& draft);

    [[nodiscard]] const Site& at(int x, int z) const { return sites_[(z + 1) * (chunk_side + 2) + x + 1]; }

private:
    std::vector<Site> sites_;
};

void carve_caves(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette);
void plant_trees(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette);

} // namespace tessera::voxel
