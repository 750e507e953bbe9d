// The map is divided into plots with at most one tree each. A column grows every tree that reaches into it,
// in the same order as its neighbours do, so none needs another's blocks.

#include "landscape/land.hpp"

namespace tessera::voxel {
namespace {

constexpr int plot_side = 6;
constexpr int max_crown_radius = 4;
/// From this level on a cell is larger than a tree.
constexpr int canopy_level = 3;

struct Tree {
    BlockId wood = air;
    BlockId foliage = air;
    int trunk_height = 0;
    int crown_bottom = 0; ///< above the ground
    int crown_height = 0;
    float radius = 0;
    bool conical = false;
};

Tree choose_tree(Biome biome, std::uint32_t chance, const Palette& palette) {
    const int extra = static_cast<int>(chance % 4);
    const float spread = static_cast<float>(extra) / 3;
    if (biome == Biome::desert) {
        return {palette.cactus, air, 2 + extra / 2};
    }
    if (biome == Biome::savanna) {
        return {palette.log, palette.birch_leaves, 5 + extra, 4 + extra, 2, 3.8F + spread / 2};
    }
    if (biome == Biome::taiga || biome == Biome::tundra) {
        return {palette.log, palette.needles, 7 + extra * 2, 2, 8 + extra * 2, 2.9F + spread, true};
    }
    if (chance / 4 % 4 == 0) {
        return {palette.birch_log, palette.birch_leaves, 6 + extra, 3 + extra, 6, 2.4F + spread / 2};
    }
    return {palette.log, palette.leaves, 5 + extra, 3 + extra / 2, 5 + extra / 2, 2.9F + spread};
}

bool in_crown(const Tree& tree, ivec3 offset, std::uint32_t chance) {
    const float height =
        (static_cast<float>(offset.y - tree.crown_bottom) + 0.5F) / static_cast<float>(tree.crown_height);
    const float width = tree.conical ? (1 - height) * (offset.y % 2 == 0 ? 1 : 0.62F) + 0.1F
                                     : std::sqrt(1 - (1.7F * height - 0.75F) * (1.7F * height - 0.75F));
    const float ragged = tree.conical ? 0 : static_cast<float>(chance % 8) / 12;
    return glm::length(vec2(offset.x, offset.z)) + ragged <= tree.radius * width;
}

void grow(ColumnDraft& draft, const Tree& tree, ivec3 foot, std::uint32_t seed, const Palette& palette) {
    const Box crown{{-max_crown_radius, tree.crown_bottom, -max_crown_radius},
                    {max_crown_radius + 1, tree.crown_bottom + tree.crown_height, max_crown_radius + 1}};
    for_each_cell(draft.cells_of(crown.moved(foot)), [&](ivec3 cell) {
        const ivec3 block = draft.block_of(cell);
        if (draft.get(cell) == air && in_crown(tree, block - foot, hash(seed, block))) {
            draft.set(cell, tree.foliage);
        }
    });
    if (draft.key.level == 0) {
        draft.fill({foot, foot + ivec3(1, tree.trunk_height, 1)}, tree.wood);
    } else if (tree.foliage != air) { // a stem of one dark cell keeps the crown from floating
        const ivec3 corner = foot >> draft.key.level << draft.key.level;
        draft.fill({corner, corner + ivec3(draft.key.scale(), foot.y - corner.y + tree.crown_bottom,
                                           draft.key.scale())},
                   draft.key.level == 1 ? palette.log : tree.foliage);
    }
}

bool is_wooded(const Site& site, std::uint32_t chance, float trees_per_cell) {
    return static_cast<float>(chance >> 16U) < site.tree_share * trees_per_cell * 65536;
}

/// Woods become a cover of foliage, as dense as they are.
void spread_canopy(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette, std::uint32_t seed) {
    for_each_cell({ivec3(0), {chunk_side, 1, chunk_side}}, [&](ivec3 cell) {
        const Site& site = sites.at(cell.x, cell.z);
        const std::uint32_t chance = hash(seed, draft.block_of(cell));
        if (const BlockId foliage = choose_tree(site.biome, chance, palette).foliage;
            foliage != air && is_wooded(site, chance, 1.15F)) {
            constexpr int crown_middle = 4;
            cell.y = (site.height + crown_middle - world_box.min.y) >> draft.key.level;
            while (cell.y > 0 &&
                   draft.get(cell - ivec3(0, draft.key.level == canopy_level ? 1 : 0, 0)) == air) {
                --cell.y;
            }
            draft.set(cell, foliage);
        }
    });
}

int plot_of(int coordinate) {
    return (coordinate - (coordinate < 0 ? plot_side - 1 : 0)) / plot_side;
}

} // namespace

void plant_trees(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette) {
    const std::uint32_t seed = seed_for(draft.seed, Stream::trees);
    if (draft.key.level >= canopy_level) {
        spread_canopy(draft, sites, palette, seed);
        return;
    }
    const Box reach = draft.key.box().grown(max_crown_radius);
    Points feet;
    for_each_cell({{plot_of(reach.min.x), 0, plot_of(reach.min.z)},
                   {plot_of(reach.max.x) + 1, 1, plot_of(reach.max.z) + 1}},
                  [&](ivec3 plot) {
                      const std::uint32_t chance = hash(seed, plot);
                      feet.add(plot.x * plot_side + static_cast<int>(chance % (plot_side - 1)),
                               plot.z * plot_side + static_cast<int>((chance >> 8U) % (plot_side - 1)));
                  });
    const std::vector<Site> ground = survey_land(feet, draft.seed);
    for (std::size_t index = 0; index < ground.size(); ++index) {
        const ivec3 foot(feet.x[index], ground[index].height, feet.z[index]);
        if (const std::uint32_t chance = hash(seed, foot); is_wooded(ground[index], chance, 1)) {
            grow(draft, choose_tree(ground[index].biome, chance, palette), foot, seed, palette);
        }
    }
}

} // namespace tessera::voxel
