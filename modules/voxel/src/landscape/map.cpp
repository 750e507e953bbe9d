// The lie of the land, and its climate.

#include "landscape/land.hpp"

namespace tessera::voxel {
namespace {

/// Each from about -1 to 1, except the ridges.
struct Fields {
    float continent, hills, range, ridges, river, heat, damp, patches;
};

float ramp(float from, float to, float value) {
    return glm::smoothstep(0.0F, 1.0F, (value - from) / (to - from));
}

float height_of(const Fields& at) {
    const float inland = ramp(0, 0.35F, at.continent);
    const float mountains = ramp(0.05F, 0.65F, at.range) * ramp(0.02F, 0.4F, at.continent);
    const float base = at.continent < 0 ? 60 * at.continent : 26 * at.continent;
    const float hills = (at.hills + 0.35F * inland) * (4 + 20 * inland * ramp(-0.6F, 0.3F, at.range));
    const float height = base + hills + mountains * (20 + 290 * at.ridges * at.ridges);
    // Rivers cut down to the sea through low land, and end in the mountains.
    const float valley = (1 - ramp(0.008F, 0.15F, std::abs(at.river))) * (1 - ramp(0.05F, 0.45F, mountains));
    return height + (std::min(height, -4 + 2 * at.patches) - height) * valley;
}

Biome biome_of(const Fields& at, float height) {
    const float heat = at.heat - height / 260 + 0.05F * at.patches;
    const float damp = at.damp + 0.08F * at.patches;
    if (height < 1.8F + at.patches) {
        return Biome::shore;
    }
    if (height > 150 + 70 * at.heat + 14 * at.patches) {
        return Biome::peak;
    }
    if (heat < -0.3F) {
        return heat < -0.75F ? Biome::tundra : Biome::taiga;
    }
    if (heat > 0.25F && damp < 0.1F) {
        return heat > 0.4F && damp < -0.1F ? Biome::desert : Biome::savanna;
    }
    return damp > 0.05F ? Biome::forest : Biome::plains;
}

/// Players start at the origin, so the land there is always dry and mild, with mountains to the north.
void shape_home(Fields& at, vec2 place) {
    const float home = 1 - ramp(40, 600, glm::length(place));
    const float north = 1 - ramp(150, 1100, glm::length(place - vec2(0, -1100)));
    at.continent = glm::mix(at.continent, 0.4F, std::max(home, north));
    at.range = glm::mix(glm::mix(at.range, 0.9F, north), 0.0F, home);
    at.river = glm::mix(at.river, 0.3F, home * home * home);
    at.heat *= 1 - std::max(home, north);
    at.damp *= 1 - home * home;
}

Site site_of(const Fields& at) {
    constexpr std::array tree_shares{0.0F, 0.035F, 0.7F, 0.04F, 0.05F, 0.55F, 0.15F, 0.0F};
    const float height = height_of(at);
    const Biome biome = biome_of(at, height);
    const bool caves_open = height > 8 && at.patches > 0.55F;
    return {static_cast<int>(std::floor(std::min(height, 360.0F))), biome,
            caves_open ? 0 : tree_shares[static_cast<std::size_t>(biome)] * (1 - ramp(70, 125, height)),
            caves_open};
}

} // namespace

std::vector<Site> survey_land(const Points& points, std::uint64_t seed) {
    const auto field = [&](Stream stream, const Octaves& octaves) {
        return sample_noise(points, seed_for(seed, stream), octaves);
    };
    const std::vector continents = field(Stream::continents, {13, 6});
    const std::vector hills = field(Stream::hills, {10, 5, 0.44F});
    const std::vector ranges = field(Stream::ranges, {13, 3});
    const std::vector ridges = field(Stream::ridges, {12, 6, 0.46F, true});
    const std::vector rivers = field(Stream::rivers, {12, 4, 0.42F});
    const std::vector heat = field(Stream::heat, {13, 2});
    const std::vector damp = field(Stream::damp, {11, 3});
    const std::vector patches = field(Stream::patches, {8, 3, 0.6F});

    std::vector<Site> sites(points.x.size());
    for (std::size_t index = 0; index < sites.size(); ++index) {
        Fields fields{continents[index] + 0.22F,
                      hills[index],
                      ranges[index] + 0.1F,
                      ridges[index],
                      rivers[index],
                      heat[index],
                      damp[index],
                      patches[index]};
        shape_home(fields, vec2(points.x[index], points.z[index]));
        sites[index] = site_of(fields);
    }
    return sites;
}

SiteGrid::SiteGrid(const ColumnDraft& draft) {
    Points points;
    for_each_cell({{-1, 0, -1}, {chunk_side + 1, 1, chunk_side + 1}}, [&](ivec3 cell) {
        const ivec3 block = draft.block_of(cell);
        points.add(block.x, block.z);
    });
    sites_ = survey_land(points, draft.seed);
}

} // namespace tessera::voxel
