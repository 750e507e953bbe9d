#include "landscape/land.hpp"

namespace tessera::voxel {
namespace {

Block turf(const std::string& name) {
    return {name, {.all = name + "_side", .top = name, .bottom = "dirt"}};
}

Block trunk(const std::string& name, const std::string& end) {
    return {name, {.top = end, .bottom = end}};
}

/// The layers of a row of cells, from the top down, with the heights in cells at which each ends.
struct Strata {
    std::array<std::int16_t, chunk_side> ground;
    std::array<std::int16_t, chunk_side> rock;
    BlockChunk::Row cover;
    BlockChunk::Row soil;
};

std::pair<BlockId, BlockId> cover_and_soil(const Site& site, float slope, const Palette& palette) {
    if (site.biome == Biome::shore) {
        const BlockId bed = site.height < -10 ? palette.gravel : palette.sand;
        return {bed, bed};
    }
    if (site.biome == Biome::desert) {
        return {slope > 1.4F ? palette.sandstone : palette.sand, palette.sandstone};
    }
    const bool frozen = site.biome == Biome::peak || site.biome == Biome::tundra;
    if (slope > (frozen ? 2.2F : 1.7F - static_cast<float>(site.height) / 125)) {
        return {palette.stone, palette.stone};
    }
    if (frozen) {
        return {palette.snow, palette.snow};
    }
    return {site.biome == Biome::savanna ? palette.dry_grass
                                         : (site.biome == Biome::taiga ? palette.dark_grass : palette.grass),
            palette.dirt};
}

Strata find_strata(const ColumnDraft& draft, const SiteGrid& sites, int z, const Palette& palette) {
    const int scale = draft.key.scale();
    const auto cells_below = [&](int y) {
        return static_cast<std::int16_t>((y - world_box.min.y + (scale - 1) / 2) >> draft.key.level);
    };
    Strata strata{};
    for (int x = 0; x < chunk_side; ++x) {
        const Site& site = sites.at(x, z);
        const vec2 rise(sites.at(x + 1, z).height - sites.at(x - 1, z).height,
                        sites.at(x, z + 1).height - sites.at(x, z - 1).height);
        // Coarse cells keep to their own side of the sea's surface, so that coasts stay where they are.
        strata.ground[x] = cells_below(site.height < 0 ? std::min(site.height, -scale) : site.height);
        strata.rock[x] = cells_below(site.height - 3);
        std::tie(strata.cover[x], strata.soil[x]) =
            cover_and_soil(site, glm::length(rise) / static_cast<float>(2 * scale), palette);
    }
    return strata;
}

void lay_ground(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette) {
    const auto sea = static_cast<std::int16_t>(-world_box.min.y >> draft.key.level);
    std::array<Strata, chunk_side> rows{};
    int all_rock = INT16_MAX;
    for (int z = 0; z < chunk_side; ++z) {
        rows[z] = find_strata(draft, sites, z, palette);
        all_rock =
            std::min({all_rock, std::ranges::min(rows[z].rock) - 1, std::ranges::min(rows[z].ground) - 1});
    }
    const int first = std::max(all_rock, 0) / chunk_side * chunk_side;
    std::fill_n(draft.chunks.begin(), first / chunk_side, BlockChunk(palette.stone));
    for (int z = 0; z < chunk_side; ++z) {
        const Strata strata = rows[z];
        const std::int16_t top = std::max(std::ranges::max(strata.ground), sea);
        for (auto y = static_cast<std::int16_t>(first); y < top; ++y) {
            const BlockId above = y < sea ? palette.water : air;
            const BlockId stone = palette.stone;
            BlockChunk::Row row;
            for (int x = 0; x < chunk_side; ++x) {
                const BlockId below = y < strata.rock[x] ? stone : BlockId{strata.soil[x]};
                const BlockId solid = y + 1 < strata.ground[x] ? below : BlockId{strata.cover[x]};
                row[x] = y < strata.ground[x] ? solid : above;
            }
            draft.chunks[y / chunk_side].edit_row(y % chunk_side, z) = row;
        }
    }
}

} // namespace

Palette::Palette(BlockRegistry& blocks)
    : bedrock(blocks.find_or_add({"bedrock"})),
      stone(blocks.find_or_add({"stone"})),
      dirt(blocks.find_or_add({"dirt"})),
      grass(blocks.find_or_add(turf("grass"))),
      dry_grass(blocks.find_or_add(turf("dry_grass"))),
      dark_grass(blocks.find_or_add(turf("dark_grass"))),
      sand(blocks.find_or_add({"sand"})),
      sandstone(blocks.find_or_add({"sandstone"})),
      gravel(blocks.find_or_add({"gravel"})),
      snow(blocks.find_or_add({"snow"})),
      water(blocks.find_or_add({.name = "water", .look = Look::transparent, .solid = false})),
      log(blocks.find_or_add(trunk("log", "log_end"))),
      birch_log(blocks.find_or_add(trunk("birch_log", "log_end"))),
      leaves(blocks.find_or_add({.name = "leaves", .look = Look::cut_out})),
      birch_leaves(blocks.find_or_add({.name = "birch_leaves", .look = Look::cut_out})),
      needles(blocks.find_or_add({.name = "needles", .look = Look::cut_out})),
      cactus(blocks.find_or_add({"cactus"})),
      lava(blocks.find_or_add({.name = "lava", .light = 14})),
      crystal(blocks.find_or_add({.name = "crystal", .light = 12})) {}

Generator make_landscape(BlockRegistry& blocks) {
    const Palette palette(blocks);
    for (const Block& block : {Block{"planks"}, Block{"bricks"}, Block{"cobbles"},
                               Block{.name = "glass", .look = Look::transparent, .clear = true},
                               Block{.name = "lamp", .light = max_light}}) {
        blocks.find_or_add(block);
    }
    return {"landscape", 1, [palette](ColumnDraft& draft) {
                const SiteGrid sites(draft);
                lay_ground(draft, sites, palette);
                if (draft.key.level == 0) {
                    carve_caves(draft, sites, palette);
                    draft.fill({world_box.min, {world_box.max.x, world_box.min.y + 1, world_box.max.z}},
                               palette.bedrock);
                }
                plant_trees(draft, sites, palette);
            }};
}

} // namespace tessera::voxel
