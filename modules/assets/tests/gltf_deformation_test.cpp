#include "gltf_fixture.hpp"

namespace tessera::test {
namespace {

using testing::ElementsAre;

TEST_F(Gltf, JointsAlonePlaceASkinnedMesh) {
    add<std::uint8_t>({0, 200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
                      R"("componentType":5121,"type":"VEC4","count":3)");
    add_floats({3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 4);
    add(std::vector<std::uint16_t>(12, 1), R"("componentType":5123,"type":"VEC4","count":3)");
    add_floats({0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0}, 4);
    add_floats(
        {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1},
        16);
    Members file =
        primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4})");
    file["nodes"] =
        R"([{"mesh":0,"skin":0,"translation":[50,0,0]},{"translation":[0,0,10]},{"children":[1]}])";
    file["scenes"] = R"([{"nodes":[0]}])";
    file["skins"] = R"([{"joints":[2,1],"inverseBindMatrices":5}])";
    const ModelData model = load(file);
    const MeshData& mesh = model.meshes[0].primitives[0].geometry;
    validate(mesh);
    ASSERT_EQ(mesh.influences, 8);
    EXPECT_THAT(std::span(mesh.weights).first(8), ElementsAre(0.75, 0, 0, 0, 0, 0, 0, 0.25));
    EXPECT_THAT(model.skins.at(0).joints, ElementsAre(1, 2));
    EXPECT_TRUE(near(compute_bounds(model).max, {1, 1, 8}));

    file["skins"] = R"([{"joints":[2]}])";
    EXPECT_THAT([&] { load(file); }, throws_error("skins[0]", "uses joint 1"));
    EXPECT_THAT([&] { return geometry(R"("attributes":{"POSITION":0,"JOINTS_0":1})"); },
                throws_error("no WEIGHTS_0"));
}

TEST_F(Gltf, ANodesMorphWeightsOverrideItsMeshes) {
    add_floats({0, 2}, 1);
    add<std::uint8_t>({0, 0, 255, 51}, R"("componentType":5121,"type":"SCALAR","count":4,"normalized":true)");
    const ModelData model = load(
        {{"meshes",
          R"([{"weights":[0.5,9],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{}]}]}])"},
         {"nodes", R"([{"mesh":0},{"mesh":0,"weights":[0.25,0]}])"},
         {"animations", R"([{"name":"grow","samplers":[{"input":1,"output":2}],"channels":[
             {"sampler":0,"target":{"node":1,"path":"weights"}},{"sampler":0,"target":{"path":"pointer"}}]}])"}});
    ModelPose pose = rest_pose(model.nodes);
    EXPECT_THAT(pose.weights, ElementsAre(0.5, 9, 0.25, 0));
    EXPECT_EQ(compute_bounds(model).max.x, 1.5);
    EXPECT_EQ(model.animations.at(0).name, "grow");
    EXPECT_EQ(model.animations[0].duration, 2);
    sample(model.animations[0], 1.5F, pose);
    EXPECT_THAT(pose.weights, ElementsAre(0.5, 9, 0.75, testing::FloatEq(0.15F)));
    EXPECT_EQ(compute_bounds(model, pose).max.x, 1.75);
}

TEST_F(Gltf, RefusesBrokenAnimations) {
    add_floats({0, 1, 2}, 1);
    add_floats({0, 2, 1}, 1);
    for (const auto& [sampler, message] :
         {std::pair(R"("input":2,"output":0)", "backwards"),
          {R"("input":1,"output":1)", "3 components"},
          {R"("input":1,"output":0,"interpolation":"CUBICSPLINE")", "3 keys need 9"},
          {R"("input":1,"output":0,"interpolation":"BOUNCE")", "BOUNCE"}}) {
        const Members file{{"animations", fmt::format(R"([{{"samplers":[{{{}}}],
            "channels":[{{"sampler":0,"target":{{"node":0,"path":"scale"}}}}]}}])",
                                                      sampler)}};
        EXPECT_THAT([&] { load(file); }, throws_error("a.GLTF", message));
    }
}

} // namespace
} // namespace tessera::test
