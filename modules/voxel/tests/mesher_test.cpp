#include "support/voxels.hpp"

#include <queue>

namespace tessera::test {
namespace {

using namespace voxel;

constexpr int ground_chunk = -world_box.min.y / chunk_side;

/// Light by the rules, one cell at a time, in a box that no edit leaves.
class PlainLight {
public:
    explicit PlainLight(const World& world) : registry_(world.blocks()), blocks_(world.copy(box)) {
        for_each_cell({ivec3(0), {box.size().x, 1, box.size().z}}, [&](ivec3 cell) {
            for (cell.y = box.size().y - 1; cell.y >= 0 && traits(cell).clear; --cell.y) {
                sky_[cell] = max_light;
            }
        });
        for_each_cell(cells, [&](ivec3 cell) { lamps_[cell] = traits(cell).light; });
        spread(sky_);
        spread(lamps_);
    }

    /// At the corner of a face that `du` and `dv` lead to.
    [[nodiscard]] int sample(ivec3 front, ivec3 du, ivec3 dv) const {
        const int sides = share(front + du) + share(front + dv);
        return share(front) + sides + (sides == 0 ? 0 : share(front + du + dv));
    }

private:
    static constexpr Box box{{-48, -48, -48}, {48, 48, 48}};
    static constexpr Box cells{ivec3(0), ivec3(96)};

    [[nodiscard]] const BlockTraits& traits(ivec3 cell) const { return registry_.traits(blocks_[cell]); }

    [[nodiscard]] int share(ivec3 block) const {
        const ivec3 cell = block - box.min;
        return traits(cell).opaque() ? 0
                                     : 1 << open_cells_shift | sky_[cell] << sky_light_shift |
                                           lamps_[cell] << block_light_shift;
    }

    void spread(Region& light) const {
        std::queue<ivec3> pending;
        for_each_cell(cells, [&](ivec3 cell) {
            if (light[cell] > 1) {
                pending.push(cell);
            }
        });
        for (; !pending.empty(); pending.pop()) {
            for (const ivec3 step : neighbors_6) {
                const ivec3 next = pending.front() + step;
                if (cells.contains(next) && light[next] < light[pending.front()] - 1 &&
                    !traits(next).opaque()) {
                    light[next] = light[pending.front()] - 1;
                    pending.push(next);
                }
            }
        }
    }

    const BlockRegistry& registry_;
    Region blocks_;
    Region sky_{box.size()};
    Region lamps_{box.size()};
};

/// Checks all four corners of each face, and returns how many were wrong.
int count_wrong_samples(const LitQuads& lit, ivec3 corner, const PlainLight& expected) {
    int wrong = 0;
    for (std::size_t index = 0; index < lit.quads.size(); ++index) {
        const Quad& quad = lit.quads[index];
        const std::uint32_t first = index == 0 ? 0 : lit.sample_ends[index - 1];
        const bool even = lit.sample_ends[index] == first + 1;
        for_each_cell(quad.cells(), [&](ivec3 cell) {
            for (const ivec2 towards : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
                const ivec3 within = cell - quad.cells().min;
                const int point = (within[height_axis(quad.face)] + towards.y) * (quad.width + 1) +
                                  within[width_axis(quad.face)] + towards.x;
                const ivec3 du = neighbors_6[2 * width_axis(quad.face) + towards.x];
                const ivec3 dv = neighbors_6[2 * height_axis(quad.face) + towards.y];
                wrong += lit.samples[first + (even ? 0 : point)] !=
                                 expected.sample(corner + cell + normal_of(quad.face), du, dv)
                             ? 1
                             : 0;
            }
        });
    }
    return wrong;
}

TEST(Mesher, LightsFacesAsAPlainFloodFillDoes) {
    for (std::uint32_t seed = 0; seed < 2; ++seed) {
        World world(flat_world());
        Dice dice(seed);
        world.fill({{-25, 9, -25}, {25, 10, 25}}, clay);
        world.fill({{-30, -12, -30}, {30, -6, 30}}, air);
        for (int edit = 0; edit < 150; ++edit) {
            dice.edit(world);
        }
        std::ignore = world.take_changes();
        const PlainLight expected(world);
        for_each_cell({ivec3(-1), ivec3(1)}, [&](ivec3 chunk) {
            const ChunkMesh mesh =
                mesh_chunk(world.neighborhood({0, chunk.x, chunk.z}), ground_chunk + chunk.y, world.blocks());
            EXPECT_THAT(mesh[0].quads, testing::Not(testing::IsEmpty()));
            for (const LitQuads& layer : mesh) {
                EXPECT_EQ(count_wrong_samples(layer, chunk * chunk_side, expected), 0) << "seed " << seed;
            }
        });
    }
}

TEST(Mesher, RemeshingWhatAnEditReachesEqualsAFullRebuild) {
    using Meshes = std::map<std::pair<ColumnKey, int>, ChunkMesh>;
    World world(flat_world());
    const auto remesh = [&](Meshes& meshes, const std::function<bool(const ColumnKey&, int)>& wanted) {
        for_each_cell({{-2, 0, -2}, {2, 2, 2}}, [&](ivec3 place) {
            const ColumnKey key{place.y, place.x, place.z};
            for (int index = 0; index <= (ground_chunk + 2) >> key.level; ++index) {
                if (wanted(key, index)) {
                    meshes[{key, index}] = mesh_chunk(world.neighborhood(key), index, world.blocks());
                }
            }
        });
    };
    const auto all = [](const ColumnKey&, int) { return true; };
    world.fill({{-12, -100, -12}, {12, 0, 12}}, air); // edits above a shaft shade its distant floor
    std::ignore = world.take_changes();
    std::vector<Neighborhood> held; // as a renderer does, so that stale columns could be found again
    Meshes kept;
    remesh(kept, all);

    Dice dice(7);
    for (int round = 0; round < 40; ++round) {
        held = {world.neighborhood({0, 0, 0}), world.neighborhood({1, 0, 0})};
        dice.edit(world);
        std::map<ColumnKey, std::uint32_t> stale = find_stale_chunks(world.take_changes());
        remesh(kept, [&](const ColumnKey& key, int index) { return (stale[key] >> index & 1U) != 0; });
        held.clear();
        Meshes rebuilt;
        remesh(rebuilt, all);
        ASSERT_TRUE(kept == rebuilt) << "round " << round;
    }
}

TEST(Mesher, ASeamClosesTheSideOfAColumn) {
    World world(flat_world());
    Dice dice(3);
    for (int edit = 0; edit < 60; ++edit) {
        dice.edit(world);
    }
    std::ignore = world.take_changes();
    const Neighborhood columns = world.neighborhood({0, 0, 0});
    for (const Face side : {Face::negative_x, Face::negative_z, Face::positive_z}) {
        ChunkMesh mesh = mesh_chunk(columns, ground_chunk - 1, world.blocks());
        std::ranges::copy(mesh_seam(columns, ground_chunk - 1, side, world.blocks()).quads,
                          std::back_inserter(mesh[0].quads));
        Region covers(ivec3{chunk_side});
        for (const Layer layer : {Layer::opaque, Layer::glowing}) {
            for (const Quad& quad : mesh[static_cast<std::size_t>(layer)].quads) {
                for_each_cell(quad.face == side ? quad.cells() : Box{}, [&](ivec3 cell) { ++covers[cell]; });
            }
        }
        for_each_cell(BlockChunk::box, [&](ivec3 cell) {
            if (!BlockChunk::box.contains(cell + normal_of(side))) {
                ASSERT_EQ(covers[cell],
                          world.blocks().traits(world.get(cell - ivec3(0, chunk_side, 0))).opaque() ? 1 : 0);
            }
        });
    }
}

} // namespace
} // namespace tessera::test
