// Tunnels follow the lines where two noises are both near zero, and caverns open where a third is high.
// The noises are sampled on a lattice and interpolated.

#include "landscape/land.hpp"

namespace tessera::voxel {
namespace {

constexpr int spacing = 4;
constexpr int lattice_side = chunk_side / spacing + 1;
constexpr float tunnel_radius = 0.085F;
constexpr float cavern_threshold = 0.72F;
constexpr int roof_thickness = 7;
// In cells from the bottom of the world.
constexpr int lowest = 64;
constexpr int lava_level = 70;
constexpr int highest = 224;

using Corners = std::array<vec3, 8>;

bool may_be_hollow(const Corners& corners) {
    vec3 low = corners[0];
    vec3 high = low;
    for (const vec3& corner : corners) {
        low = glm::min(low, corner);
        high = glm::max(high, corner);
    }
    return high.z > cavern_threshold ||
           glm::length(glm::clamp(vec2(0), vec2(low), vec2(high))) < tunnel_radius;
}

class Carver {
public:
    Carver(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette)
        : draft_(draft), sites_(sites), palette_(palette) {}

    void carve_cube(ivec3 first, const Corners& corners) {
        for_each_cell({ivec3(0), {1, spacing, spacing}}, [&](ivec3 step) {
            const vec3 share = vec3(step) / float{spacing};
            const auto end = [&](int x) {
                return glm::mix(glm::mix(corners[x], corners[x + 2], share.z),
                                glm::mix(corners[x + 4], corners[x + 6], share.z), share.y);
            };
            const vec3 from = end(0);
            const vec3 to = end(1);
            for (; step.x < spacing; ++step.x) {
                const vec3 value = glm::mix(from, to, static_cast<float>(step.x) / spacing);
                if (value.z > cavern_threshold ||
                    value.x * value.x + value.y * value.y < tunnel_radius * tunnel_radius) {
                    hollow(first + step);
                }
            }
        });
    }

private:
    void hollow(ivec3 cell) {
        const Site& site = sites_.at(cell.x, cell.z);
        const int depth = site.height - world_box.min.y - cell.y;
        if (depth <= (site.caves_open ? 0 : roof_thickness)) {
            return;
        }
        const bool on_floor = draft_.get(cell - ivec3(0, 1, 0)) == palette_.stone;
        const bool glows = on_floor && depth > 16 &&
                           hash(seed_for(draft_.seed, Stream::crystals), draft_.block_of(cell)) % 160 == 0;
        draft_.set(cell, cell.y < lava_level ? palette_.lava : (glows ? palette_.crystal : air));
    }

    ColumnDraft& draft_;
    const SiteGrid& sites_;
    const Palette& palette_;
};

} // namespace

void carve_caves(ColumnDraft& draft, const SiteGrid& sites, const Palette& palette) {
    int top = lowest;
    for_each_cell({ivec3(0), {chunk_side, 1, chunk_side}}, [&](ivec3 cell) {
        top = std::max(top, sites.at(cell.x, cell.z).height - world_box.min.y);
    });
    const ivec3 cubes(lattice_side - 1, divide_up(std::min(top, highest) - lowest, spacing),
                      lattice_side - 1);
    const ivec3 bottom(0, lowest, 0);

    Points points;
    for_each_cell({ivec3(0), cubes + 1},
                  [&](ivec3 point) { points.add(draft.block_of(bottom + point * spacing)); });
    const std::vector tunnels = sample_noise(points, seed_for(draft.seed, Stream::tunnels), {9, 2, 0.3F});
    const std::vector bends = sample_noise(points, seed_for(draft.seed, Stream::bends), {9, 2, 0.3F});
    const std::vector caverns = sample_noise(points, seed_for(draft.seed, Stream::caverns), {9, 2, 0.4F});

    Carver carver(draft, sites, palette);
    for_each_cell({ivec3(0), cubes}, [&](ivec3 cube) {
        Corners corners;
        for (int corner = 0; corner < 8; ++corner) {
            const ivec3 point = cube + ivec3(corner & 1, corner >> 2, corner >> 1 & 1);
            const int index = (point.y * lattice_side + point.z) * lattice_side + point.x;
            const float shallow =
                static_cast<float>(std::max(points.y[index] + 16, 0)) / 80; // caverns lie deep
            corners[corner] = {tunnels[index], bends[index], caverns[index] - shallow};
        }
        if (may_be_hollow(corners)) {
            carver.carve_cube(bottom + cube * spacing, corners);
        }
    });
}

} // namespace tessera::voxel
