#include "support/voxels.hpp"
#include "targets.hpp"

#include <set>
#include <thread>

namespace tessera::test {
namespace {

using namespace voxel;

WorldDesc landscape(std::uint64_t seed) {
    WorldDesc desc{.seed = seed};
    desc.generator = make_landscape(desc.blocks);
    return desc;
}

std::uint64_t fingerprint(const Column& column) {
    std::uint64_t sum = 0;
    for (const SharedChunk& chunk : column.chunks()) {
        for (int row = 0; row < chunk_side * chunk_side; ++row) {
            for (const BlockId block : chunk->blocks().row(row / chunk_side, row % chunk_side)) {
                sum = sum * 1'000'003 + block;
            }
        }
    }
    return sum;
}

constexpr std::array<ColumnKey, 7> some_columns{
    {{0, 0, 0}, {0, 1, 0}, {0, -1, -1}, {0, 156'250, -156'250}, {1, 3, 3}, {3, -4, 2}, {6, 1, 1}}};

std::vector<std::uint64_t> fingerprints(const World& world) {
    std::vector<std::uint64_t> sums;
    sums.reserve(some_columns.size());
    for (const ColumnKey& key : some_columns) {
        sums.push_back(fingerprint(world.neighborhood(key).middle()));
    }
    return sums;
}

TEST(Landscape, IsTheSameInAnyOrderOnAnyThreadsAndProcessor) {
    const std::vector<std::uint64_t> expected = fingerprints(World(landscape(5)));
    for_each_vector_target([&] { EXPECT_EQ(fingerprints(World(landscape(5))), expected); });

    const World shared(landscape(5));
    std::vector<std::uint64_t> sums(some_columns.size());
    {
        std::vector<std::jthread> threads;
        for (std::size_t index = sums.size(); index-- > 0;) {
            threads.emplace_back(
                [&, index] { sums[index] = fingerprint(shared.neighborhood(some_columns[index]).middle()); });
        }
    }
    EXPECT_EQ(sums, expected);
    EXPECT_NE(fingerprints(World(landscape(5 + (1ULL << 40U))))[0], expected[0]);
}

TEST(Landscape, StaysAsSavedWorldsOfVersionOneNeedIt) {
    std::uint64_t sum = 0;
    for (const std::uint64_t part : fingerprints(World(landscape(0)))) {
        sum += part;
    }
    EXPECT_EQ(landscape(0).generator.version, 1);
    EXPECT_EQ(sum, 3574782510765583876U);
}

TEST(Landscape, HasOceansMountainsAndBiomes) {
    const World world(landscape(1));
    std::set<std::string> surfaces;
    int highest = 0;
    for (const SharedColumn& column : world.neighborhood({7, 0, 0}).columns) {
        for (const SharedColumn& finer :
             world.neighborhood({4, column->key().x * 8, column->key().z * 8}).columns) {
            for_each_cell({ivec3(0), {chunk_side, 1, chunk_side}}, [&](ivec3 cell) {
                cell.y = finer->daylight_floor(cell.x, cell.z) - 1;
                surfaces.insert(world.blocks()[finer->get(cell)].name);
                highest = std::max(highest, world_box.min.y + cell.y * 16);
            });
        }
    }
    EXPECT_THAT(surfaces, testing::IsSupersetOf(
                              {"water", "sand", "grass", "dry_grass", "leaves", "needles", "stone", "snow"}));
    EXPECT_GT(highest, 160);
}

TEST(Landscape, HasCavesAndTreesThatCrossChunkBorders) {
    const World world(landscape(1));
    const Region deep = world.copy({{-64, -50, -64}, {64, -30, 64}});
    int hollow = 0;
    for_each_cell({ivec3(0), deep.size()}, [&](ivec3 cell) { hollow += deep[cell] == air ? 1 : 0; });
    EXPECT_THAT(hollow, testing::AllOf(testing::Gt(3000), testing::Lt(100'000)));

    // The top of every trunk at a border is in foliage on the other side too.
    int trunks = 0;
    for_each_cell({{-8, 0, -256}, {8, 1, 256}}, [&](ivec3 place) {
        for (ivec3 at(place.x * chunk_side, 1, place.z); at.y < 60; ++at.y) {
            if (world.get(at) == world.blocks().id("log") &&
                world.get(at + ivec3(0, 1, 0)) == world.blocks().id("leaves")) {
                ++trunks;
                EXPECT_NE(world.get(at - ivec3(1, 0, 0)), air);
            }
        }
    });
    EXPECT_GT(trunks, 10);
}

} // namespace
} // namespace tessera::test
