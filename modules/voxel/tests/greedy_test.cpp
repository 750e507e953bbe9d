#include "support/plain_mesher.hpp"
#include "support/voxels.hpp"
#include "targets.hpp"

namespace tessera::test {
namespace {

using namespace voxel;

constexpr std::array<std::uint8_t, test_block_count> is_opaque{0, 1, 1, 0, 0, 0, 1, 0};

std::vector<Quad> mesh(const Padded<BlockId>& blocks) {
    std::vector<Quad> quads;
    append_greedy_quads(blocks, find_occupancy(blocks, is_opaque), quads);
    return quads;
}

/// The block at each face of each cell. A face that is covered twice gets the sum.
std::vector<int> paint_faces(std::span<const Quad> quads) {
    std::vector<int> faces(6 * Padded<BlockId>().size());
    for (const Quad& quad : quads) {
        for_each_cell(quad.cells(),
                      [&](ivec3 cell) { faces[6 * padded_index(cell) + index_of(quad.face)] += quad.kind; });
    }
    return faces;
}

/// Boxes give large quads, and specks break them up.
Padded<BlockId> random_blocks(Dice& dice) {
    Padded<BlockId> blocks{};
    for (int left = dice.roll(0, 24); left > 0; --left) {
        const ivec3 corner = dice.cell_in(padded_box.grown(8));
        const BlockId block = dice.block();
        for_each_cell(
            Box{corner - 16, corner + dice.cell_in({ivec3(-15), ivec3(30)})}.intersection(padded_box),
            [&](ivec3 cell) { blocks[padded_index(cell)] = block; });
    }
    for (int left = (1 << dice.roll(0, 16)) - 1; left > 0; --left) {
        blocks[padded_index(dice.cell_in(padded_box))] = dice.block();
    }
    return blocks;
}

TEST(Greedy, CoversExactlyTheFacesThatAPlainMesherDoes) {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        Dice dice(seed);
        const Padded<BlockId> blocks = random_blocks(dice);
        std::vector<Quad> plain;
        append_plain_quads(blocks, is_opaque, plain);
        const std::vector<int> expected = paint_faces(plain);
        for_each_vector_target(
            [&] { EXPECT_TRUE(paint_faces(mesh(blocks)) == expected) << "seed " << seed; });
    }
}

TEST(Greedy, GivesAnyBoxSixQuads) {
    for (const Box& box : {BlockChunk::box, Box{{3, 15, 0}, {32, 17, 9}}, Box::around(ivec3(31))}) {
        Padded<BlockId> blocks{};
        for_each_cell(box, [&](ivec3 cell) { blocks[padded_index(cell)] = clay; });
        for_each_vector_target([&] { EXPECT_EQ(mesh(blocks).size(), 6); });
    }
}

TEST(Greedy, GivesACheckerboardEveryFace) {
    Padded<BlockId> blocks{};
    for_each_cell(padded_box, [&](ivec3 cell) {
        blocks[padded_index(cell)] = (cell.x + cell.y + cell.z) % 2 == 0 ? glass : water;
    });
    EXPECT_EQ(mesh(blocks).size(), 6 * 32 * 32 * 32);
}

} // namespace
} // namespace tessera::test
