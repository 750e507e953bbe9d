#include "support/voxels.hpp"
#include "tessera/voxel/queries.hpp"

#include <numbers>

namespace tessera::test {
namespace {

using namespace voxel;

class Worlds : public testing::Test {
protected:
    [[nodiscard]] int count(const Box& box, BlockId block) const {
        const Region region = world.copy(box);
        int found = 0;
        for_each_cell({ivec3(0), box.size()}, [&](ivec3 cell) { found += region[cell] == block ? 1 : 0; });
        return found;
    }

    World world{flat_world()};
};

TEST_F(Worlds, SetAndGetBlocksAnywhere) {
    for (const ivec3 at :
         {ivec3(0), ivec3(-1), ivec3(5'000'000, 31, -5'000'001), world_box.min, world_box.max - 1}) {
        EXPECT_EQ(world.get(at), at.y < 0 ? BlockId{stone} : air);
        world.set(at, clay);
        EXPECT_EQ(world.get(at), clay);
    }
    EXPECT_EQ(world.get(world_box.min - ivec3(0, 1, 0)), air);
}

TEST_F(Worlds, KeepEditsInColumnsThatWereLetGo) {
    for (int index = 0; index < 600; ++index) {
        world.set({index * chunk_side, 3, 0}, clay);
    }
    EXPECT_EQ(count({{0, 3, 0}, {600 * chunk_side, 4, 1}}, clay), 600);
}

TEST_F(Worlds, FillBoxesAndSpheres) {
    world.fill({{-5, -200, -3}, {5, 2, 3}}, clay);
    EXPECT_EQ(count({{-6, -130, -6}, {6, 6, 6}}, clay), 10 * 130 * 6);
    world.fill_sphere({0, 100, 0}, 20, glass);
    EXPECT_NEAR(count({{-21, 79, -21}, {21, 121, 21}}, glass), 4 * std::numbers::pi * 8000 / 3, 200);
    EXPECT_EQ(world.get({-20, 100, 0}), glass);
    EXPECT_EQ(world.get({20, 100, 0}), air);
}

TEST_F(Worlds, MoveARegionOverItself) {
    world.set({30, 5, 0}, clay);
    world.set({32, 5, 0}, glass);
    world.move({{30, 5, 0}, {33, 6, 1}}, {2, 0, 0});
    std::vector<BlockId> row;
    for_each_cell({{30, 5, 0}, {35, 6, 1}}, [&](ivec3 cell) { row.push_back(world.get(cell)); });
    EXPECT_THAT(row, testing::ElementsAre(air, air, clay, air, glass));

    const Region pair = world.copy({{32, 5, 0}, {34, 6, 1}});
    world.paste(pair, {0, -1, 0}, true);
    world.paste(pair, {0, -2, 0});
    EXPECT_THAT((std::array{world.get({0, -1, 0}), world.get({1, -1, 0}), world.get({1, -2, 0})}),
                testing::ElementsAre(clay, stone, air));
}

TEST_F(Worlds, UndoAndRedoEveryStep) {
    const Box area{ivec3(-32), ivec3(44)};
    std::vector<Region> states{world.copy(area)};
    Dice dice(1);
    for (int step = 0; step < 12; ++step) {
        world.as_one_step([&] {
            const ivec3 at = dice.cell_in({ivec3(-9), ivec3(9)});
            world.set({step, 40, 0}, lamp);
            world.fill_sphere(at, 6, dice.block());
            world.move({at, at + 9}, {3, -2, 1});
        });
        std::ignore = world.take_changes();
        states.push_back(world.copy(area));
    }
    for (std::size_t step = states.size() - 1; world.undo();) {
        ASSERT_TRUE(world.copy(area) == states.at(--step));
    }
    EXPECT_TRUE(world.copy(area) == states.front());
    for (std::size_t step = 1; step < 6; ++step) {
        ASSERT_TRUE(world.redo() && world.copy(area) == states[step]);
    }
    world.set({0, 43, 0}, clay);
    EXPECT_FALSE(world.redo());
}

TEST_F(Worlds, RefuseEditsThatWouldLoseBlocks) {
    EXPECT_THAT([&] { world.set({0, 384, 0}, clay); }, throws_error("leave the world", "383"));
    EXPECT_THAT([&] { world.move({{0, -1, 0}, {1, 0, 1}}, {INT32_MAX, 0, 0}); },
                throws_error("leave the world"));
    EXPECT_THAT([&] { world.set({0, 0, 0}, 99); }, throws_error("no block 99"));
    EXPECT_THAT([&] { world.fill(world_box, air); }, throws_error("at most"));
    EXPECT_THAT([&] { world.fill_sphere({0, NAN, 0}, 1, air); }, throws_error("finite"));
    EXPECT_THAT([&] { world.save(); }, throws_error("no file"));
    EXPECT_EQ(world.get({0, -1, 0}), stone);
    EXPECT_FALSE(world.undo());
}

TEST_F(Worlds, ShowThinTowersAndPitsAtCoarseLevels) {
    const Neighborhood before = world.neighborhood({4, 0, 0});
    world.fill({{3, 0, 3}, {4, 96, 4}}, clay);
    world.fill({{64, -32, 64}, {96, 0, 96}}, air);
    std::ignore = world.take_changes();
    for (int level = 1; level <= 5; ++level) {
        const auto get = [&](ivec3 block) {
            const ivec3 cell = (block - ivec3(0, world_box.min.y, 0)) >> level;
            return world.neighborhood({level, cell.x >> chunk_shift, cell.z >> chunk_shift})
                .middle()
                .get(cell);
        };
        EXPECT_THAT((std::array{get({3, 90, 3}), get({3, 97, 3}), get({80, -30, 80}), get({100, -1, 80})}),
                    testing::ElementsAre(clay, air, air, stone));
    }
}

TEST_F(Worlds, CastRaysThroughWaterToTheFirstSolidFace) {
    const dvec3 far(5'000'000, 0, -5'000'000);
    world.fill(Box{{-9, 0, -9}, {9, 2, 9}}.moved(far), water);
    const std::optional<RayHit> hit = cast_ray(world, far + dvec3(0.5, 4, 0.5), {-3, -4, 0}, 10);
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->position, ivec3(far) + ivec3(-3, -1, 0));
    EXPECT_EQ(hit->normal, ivec3(0, 1, 0));
    EXPECT_NEAR(hit->distance, 5, 1e-9);
    EXPECT_FALSE(cast_ray(world, far + dvec3(0.5, 4, 0.5), {-3, -4, 0}, 4.99));
    EXPECT_FALSE(cast_ray(world, {0, 4, 0}, {1, 0, 0}, 100));
    EXPECT_EQ(cast_ray(world, {0, -3, 0}, {1, 0, 0}, 1)->normal, ivec3(0));
    EXPECT_THAT([&] { std::ignore = cast_ray(world, {0, 4, 0}, dvec3(0), 1); }, throws_error("direction"));
}

TEST_F(Worlds, SlideBoxesAlongWallsAtAnySpeed) {
    world.fill({{-10, 0, -5}, {-9, 3, 50}}, glass);
    const Bounds box{{0.2, 100.25, 0.2}, {0.8, 102, 0.8}};
    const Slide slide = slide_box(world, box, {-500, -1000, 7});
    EXPECT_LT(glm::distance(slide.moved, dvec3(-9.2, -100.25, 7)), 1e-9);
    EXPECT_EQ(slide.blocked, glm::bvec3(true, true, false));

    const Bounds resting{box.min + slide.moved, box.max + slide.moved};
    EXPECT_FALSE(overlaps_solid(world, resting));
    EXPECT_TRUE(overlaps_solid(world, {resting.min - 0.01, resting.max}));
    EXPECT_EQ(slide_box(world, resting, {0.5, 0, 0.5}).moved, dvec3(0.5, 0, 0.5));
    EXPECT_TRUE(slide_box(world, resting, {0, -0.001, 0}).blocked.y);
}

} // namespace
} // namespace tessera::test
