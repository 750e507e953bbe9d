#include "support/support.hpp"
#include "support/vox.hpp"
#include "tessera/assets/voxels.hpp"

namespace tessera::test {
namespace {

using namespace vox;
using testing::ElementsAre;

class Vox : public testing::Test {
protected:
    [[nodiscard]] std::filesystem::path write(const std::string& chunks) const {
        return folder.write("Modèle.VOX", file(chunks));
    }

    TemporaryFolder folder;
    /// Three voxels along x, in a model of 3 x 2 x 1.
    const std::string bar = model({3, 2, 1}, {0x01000000, 0x01000001, 0x02000002});
};

TEST_F(Vox, StandsALoneModelOnTheGroundWithYUp) {
    const ModelData data = load_model(write(model({4, 6, 9}, {0x01080000, 0x01000503}) + bar));
    EXPECT_EQ(data.voxels, 5);
    EXPECT_EQ(count_triangles(data), 24);
    const Bounds bounds = compute_bounds(data);
    EXPECT_LT(glm::distance(bounds.min, dvec3(-2, 0, -3)) + glm::distance(bounds.max, dvec3(2, 9, 3)), 1e-5);
}

TEST_F(Vox, HasTheSpecifiedPalettes) {
    const VoxData plain = load_vox(write(bar));
    const auto color = [](const VoxData& data, int index) {
        return std::bit_cast<std::uint32_t>(data.materials[index].color);
    };
    for (const auto& [index, abgr] : std::map<int, std::uint32_t>{{1, 0xFFFFFFFF},
                                                                  {2, 0xFFCCFFFF},
                                                                  {16, 0xFF6699FF},
                                                                  {37, 0xFFFFFFCC},
                                                                  {215, 0xFF330000},
                                                                  {216, 0xFF0000EE},
                                                                  {226, 0xFF00EE00},
                                                                  {240, 0xFF880000},
                                                                  {255, 0xFF111111}}) {
        EXPECT_EQ(color(plain, index), abgr) << index;
    }
    std::vector<std::int64_t> palette(256);
    palette[0] = 0xFF030201;
    EXPECT_EQ(color(load_vox(write(bar + chunk("RGBA", numbers(palette)))), 1), 0xFF030201);
}

TEST_F(Vox, AppliesTheSceneGraphAndLeavesOutWhatIsHidden) {
    // 17 is a quarter turn about z, which takes x to y, and 20 mirrors x.
    const std::filesystem::path path =
        write(bar + transform(0, 1, {{"_t", "0 0 10"}, {"_r", "17"}}) + group(1, {2, 4, 5, 6}) +
              transform(2, 3, {{"_t", "5 0 0"}}, {{"_name", "turned"}}) + shape(3, 0) +
              transform(4, 3, {{"_r", "20"}}, {{"_name", "mirrored"}}, 0) +
              transform(5, 3, {}, {{"_hidden", "1"}}) + transform(6, 3, {}, {}, 7) +
              chunk("LAYR", numbers({7}) + dictionary({{"_hidden", "1"}}) + numbers({-1})));
    const VoxData data = load_vox(path);
    ASSERT_EQ(data.placements.size(), 2);
    // The last voxel's centre is (1.5, -0.5, 0.5) from the pivot.
    EXPECT_EQ(data.placements[0].cell_of(data.models[0].voxels[2]), ivec3(0, 10, -7));
    EXPECT_EQ(data.placements[1].cell_of(data.models[0].voxels[2]), ivec3(0, 10, 1));

    const ModelData model = load_model(path);
    EXPECT_EQ(model.voxels, 3);
    const std::vector<dmat4> transforms = node_transforms(model.nodes);
    for (std::size_t index = 0; index < 2; ++index) {
        EXPECT_EQ(model.nodes[index].name, index == 0 ? "turned" : "mirrored");
        const glm::dvec4 point(1, 2, 3, 1);
        EXPECT_LT(glm::distance(transforms[index] * point, data.placements[index].transform * point), 1e-5);
    }
}

TEST_F(Vox, ReadsOldAndNewMaterials) {
    const std::string old_metal =
        chunk("MATT", numbers({4, 1, std::bit_cast<int>(0.5F), 2, std::bit_cast<int>(0.25F)}));
    const ModelData data = load_model(write(
        model({4, 1, 1}, {0x01000000, 0x02000001, 0x03000002, 0x04000003}) +
        material(1, {{"_type", "_metal"}, {"_weight", "0.75"}, {"_rough", "0.5"}}) +
        material(2, {{"_type", "_glass"}, {"_trans", "1"}, {"_ior", "0.25"}}) +
        material(3, {{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "1"}}) + old_metal + material(256, {})));
    ASSERT_EQ(data.materials.size(), 4);
    EXPECT_THAT(
        (std::array{data.materials[0].metallic, data.materials[0].roughness, data.materials[1].transmission,
                    data.materials[1].ior, data.materials[2].emissive.r, data.materials[3].metallic,
                    data.materials[3].roughness}),
        ElementsAre(0.75, 0.5, 1, 1.25, testing::FloatEq(2), 0.5, 0.25));
    EXPECT_EQ(data.meshes[0].primitives[0].geometry.triangle_count(),
              12); // the metal shows through the glass
}

TEST_F(Vox, RefusesBrokenFilesByName) {
    const auto refuses = [&](const std::string& chunks, const char* cause) {
        EXPECT_THAT([&] { std::ignore = load_model(write(chunks)); }, throws_error("Modèle.VOX", cause));
    };
    refuses(bar.substr(0, bar.size() - 1), "cut short");
    refuses(chunk("SIZE", numbers({1, 1, 1})) + chunk("XYZI", numbers({0x7FFFFFFF})), "cut short");
    refuses(chunk("XYZI", numbers({0})), "no size");
    refuses(model({1, 1, 1}, {0x01000001}), "outside its model");
    refuses(bar + transform(0, 0), "cycle");
    refuses(bar + transform(0, 9), "node 9");
    refuses(bar + transform(0, 1) + shape(1, 1), "its model");
    refuses(bar + transform(0, 1, {{"_r", "5"}}), "not a rotation");
    refuses(bar + material(1, {{"_type", "_metal"}, {"_rough", "nan"}}), "'nan'");
    std::string doubling = bar + shape(40, 0);
    for (int id = 0; id < 40; ++id) {
        doubling += group(id, {id + 1, id + 1});
    }
    refuses(doubling, "1000000 nodes");
    std::vector<std::int64_t> colors;
    for (std::int64_t index = 1; index < 256; ++index) {
        colors.push_back(index << 24U | index);
    }
    refuses(model({256, 1, 1}, colors) + group(0, std::vector<std::int64_t>(70'000, 1)) + shape(1, 0),
            "colours are placed");
    EXPECT_THAT([&] { std::ignore = load_vox(folder.write("a.vox", "VOX")); },
                throws_error("a.vox", "not a MagicaVoxel file"));
}

TEST(VoxSamples, HaveTheVoxelsThatTheirSourcesList) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    for (const auto& [name, count] : std::map<std::string, int>{{"veh_car1", 2849},
                                                                {"scene_house", 92'855},
                                                                {"test_multiple_model_scene", 6053},
                                                                {"axes", 4372},
                                                                {"study", 259'281}}) {
        EXPECT_EQ(load_model(sample_assets() / "vox" / (name + ".vox")).voxels, count);
    }
}

} // namespace
} // namespace tessera::test
