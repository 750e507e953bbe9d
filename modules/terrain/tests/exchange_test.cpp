#include "support/vox.hpp"
#include "support/voxels.hpp"
#include "tessera/terrain/exchange.hpp"

namespace tessera::test {
namespace {

using namespace voxel;

TEST(Stamp, PlacesColouredBlocksThatASavedWorldRemembers) {
    const TemporaryFolder folder;
    const VoxData model = load_vox(
        folder.write("post.vox", vox::file(vox::model({9, 9, 9}, {0xD8020404, 0x02030404, 0x01040504}) +
                                           vox::material(2, {{"_type", "_glass"}, {"_trans", "1"}}) +
                                           vox::material(1, {{"_type", "_emit"}, {"_emit", "1"}}))));
    {
        World world(flat_world(folder.path() / "a.world"));
        EXPECT_EQ(stamp(world, model, {10, -1, 20}), (Box{{10, -1, 20}, {11, 2, 22}}));
        EXPECT_THAT([&] { stamp(world, model, {0, 382, 0}); }, throws_error("3 blocks high"));
        stamp(world, model, {0, 0, 0});
        world.undo();
    }
    const World world(flat_world(folder.path() / "a.world"));
    const auto block = [&](ivec3 at) { return world.blocks()[world.get(at)]; };
    EXPECT_EQ(block({10, -1, 21}).name, "#ee0000");
    EXPECT_EQ(block({10, -1, 20}).name, "stone");
    EXPECT_EQ(block({10, 0, 21}).look, Look::transparent);
    EXPECT_GT(block({10, 1, 20}).light, 0);
    EXPECT_EQ(world.get({0, 0, 1}), air);
    EXPECT_EQ(find_block_texture("#ee0000")->at({0, 0}), vec4(0xEE, 0, 0, 255) / 255.0F);
}

TEST(Export, WritesAClosedTexturedModelOfARegion) {
    const TemporaryFolder folder;
    World world(flat_world());
    world.fill({{0, 0, 0}, {2, 3, 1}}, glass);
    const std::filesystem::path path = folder.path() / "region.glb";
    export_glb(world, {{-20, -2, -30}, {20, 10, 30}}, path);

    const ModelData model = load_model(path);
    EXPECT_THAT(model.warnings, testing::IsEmpty());
    EXPECT_EQ(compute_bounds(model).min, dvec3(0));
    EXPECT_EQ(compute_bounds(model).max, dvec3(40, 5, 60));
    ASSERT_EQ(model.meshes[0].primitives.size(), 2);
    const MeshData& ground = model.meshes[0].primitives[0].geometry;
    double volume = 0;
    for (std::size_t first = 0; first < ground.indices.size(); first += 3) {
        const auto corner = [&](std::size_t index) {
            return ground.positions[ground.indices[first + index]];
        };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    EXPECT_NEAR(volume, 40 * 2 * 60, 10);
    EXPECT_EQ(model.materials[1].alpha_mode, AlphaMode::blend);
    EXPECT_EQ(model.textures[*model.materials[1].base_color_map.texture].image.at({0, 0}),
              vec4(0, 255, 0, 128) / 255.0F);

    EXPECT_THAT([&] { export_glb(world, {{0, 50, 0}, {9, 60, 9}}, folder.path() / "air.glb"); },
                throws_error("air.glb", "nothing"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "air.glb"));
}

} // namespace
} // namespace tessera::test
