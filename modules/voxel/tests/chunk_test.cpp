#include "support/voxels.hpp"

namespace tessera::test {
namespace {

using namespace voxel;

template <typename Value, int Side>
void expect_like_an_array() {
    Dice dice(Side);
    Chunk<Value, Side> chunk(Value{3});
    std::vector<Value> expected(Side * Side * Side, Value{3});
    for (int round = 0; round < 6; ++round) {
        for (int edit = 0; edit < 4 * Side; ++edit) {
            ivec3 cell = dice.cell_in(chunk.box);
            const auto value = static_cast<Value>(dice.roll(0, 100));
            const bool whole_row = edit % 2 == 0;
            const int end = whole_row ? Side : cell.x + 1;
            for (cell.x = whole_row ? 0 : cell.x; cell.x < end; ++cell.x) {
                chunk.set(cell, value);
                expected[(cell.y * Side + cell.z) * Side + cell.x] = value;
            }
        }
        chunk.compact();
        std::vector<Value> visited;
        chunk.for_each([&](ivec3, Value value) { visited.push_back(value); });
        ASSERT_EQ(visited, expected);
    }
}

TEST(Chunk, HoldsWhatAnArrayWouldInCacheOrder) {
    expect_like_an_array<std::uint8_t, 1>();
    expect_like_an_array<float, 5>();
    expect_like_an_array<std::uint16_t, 32>();
}

TEST(Chunk, CostsAlmostNothingWhileUniform) {
    BlockChunk chunk(stone);
    EXPECT_LT(chunk.bytes(), 150);
    for_each_cell(BlockChunk::box, [&](ivec3 cell) { chunk.set(cell, cell.y < 10 ? clay : glass); });
    chunk.compact();
    EXPECT_FALSE(chunk.is_uniform());
    EXPECT_LT(chunk.bytes(), 2400);
    for_each_cell(BlockChunk::box, [&](ivec3 cell) { chunk.set(cell, water); });
    chunk.compact();
    EXPECT_TRUE(chunk.is_uniform());
    EXPECT_EQ(chunk, BlockChunk(water));
    EXPECT_LT(chunk.bytes(), 150);
}

/// How many different steps have each squared length.
std::map<int, int> count_by_length(const auto& steps) {
    std::map<int, int> counts;
    for (const auto& step : steps) {
        const dvec3 padded(step.x, step.y, step.length() == 3 ? step[step.length() - 1] : 0);
        counts[static_cast<int>(glm::dot(padded, padded))] += std::ranges::count(steps, step) == 1 ? 1 : 0;
    }
    return counts;
}

TEST(Neighbors, AreTheFacesEdgesAndCornersOfACell) {
    using Counts = std::map<int, int>;
    EXPECT_EQ(count_by_length(neighbors_6), (Counts{{1, 6}}));
    EXPECT_EQ(count_by_length(neighbors_26), (Counts{{1, 6}, {2, 12}, {3, 8}}));
    EXPECT_EQ(count_by_length(neighbors_4), (Counts{{1, 4}}));
    EXPECT_EQ(count_by_length(neighbors_8), (Counts{{1, 4}, {2, 4}}));
}

TEST(BlockRegistry, GivesEachFaceItsTexture) {
    BlockRegistry blocks;
    const BlockId oven = blocks.add({"oven", {.top = "lid", .faces = {{Face::positive_z, "door"}}}});
    std::vector<std::string> names;
    for (const std::uint16_t texture : blocks.traits(oven).textures) {
        names.push_back(blocks.texture_names()[texture]);
    }
    EXPECT_THAT(names, testing::ElementsAre("oven", "oven", "oven", "lid", "oven", "door"));
    EXPECT_EQ(blocks.id("oven"), oven);
}

TEST(BlockRegistry, RefusesWhatItCannotHold) {
    BlockRegistry blocks;
    EXPECT_THAT([&] { blocks.add({"air"}); }, throws_error("'air'", "name of its own"));
    EXPECT_THAT([&] { blocks.add({.name = "sun", .light = 16}); }, throws_error("'sun'", "0 to 15"));
    EXPECT_THAT([&] { std::ignore = blocks.id("gold"); }, throws_error("'gold'"));
    while (blocks.size() < max_blocks) {
        blocks.add({std::to_string(blocks.size()), {"plain"}});
    }
    EXPECT_THAT([&] { blocks.add({"last"}); }, throws_error("at most 4096"));
}

} // namespace
} // namespace tessera::test
