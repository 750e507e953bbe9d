#include "fixtures.hpp"
#include "tessera/assets/shapes.hpp"

namespace tessera::test {
namespace {

class GlbWriting : public testing::Test {
public:
    [[nodiscard]] ModelData saved_and_loaded() const {
        save_glb(model, path);
        return load_model(path);
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder.path() / "out.glb";
    ModelData model{.meshes = {{"cube", {{shapes::cube()}}}}, .nodes = {{.mesh = 0}}};
};

TEST_F(GlbWriting, KeepsGeometry) {
    MeshData& cube = model.meshes[0].primitives[0].geometry;
    cube.colors.assign(cube.positions.size(), {0.25F, 0.5F, 1, 1});
    const MeshData line{.positions = {vec3(0), vec3(1)}, .topology = Topology::lines};
    model.meshes.push_back({"\"é\"", {{line}}});

    const ModelData read = saved_and_loaded();
    const MeshData& written = model.meshes[0].primitives[0].geometry;
    const MeshData& mesh = read.meshes.at(0).primitives.at(0).geometry;
    EXPECT_EQ(mesh.positions, written.positions);
    EXPECT_EQ(mesh.normals, written.normals);
    EXPECT_EQ(mesh.tangents, written.tangents);
    EXPECT_EQ(mesh.uv0, written.uv0);
    EXPECT_EQ(mesh.colors, written.colors);
    EXPECT_EQ(mesh.indices, written.indices);
    EXPECT_EQ(read.meshes.at(1).name, "\"é\"");
    EXPECT_EQ(read.meshes.at(1).primitives.at(0).geometry.topology, Topology::lines);
}

TEST_F(GlbWriting, PlacesInstancesAndLights) {
    model.lights = {{.kind = ModelData::Light::Kind::spot, .intensity = 7, .range = 3, .outer_cone = 0.5F}};
    model.nodes = {{.position = {5e6, 0, 0}, .rotation = {0, 0, 1, 0}, .light = 0}, // half a turn around Y
                   {.parent = 0, .scale = vec3(2), .mesh = 0, .instances = {{{1, 0, 0}}, {{0, 4, 0}}}}};

    const ModelData read = saved_and_loaded();
    EXPECT_EQ(count_triangles(read), 24);
    EXPECT_EQ(compute_bounds(read).min, dvec3(5e6 - 3, -1, -1));
    EXPECT_EQ(compute_bounds(read).max, dvec3(5e6 + 1, 9, 1));
    const ModelData::Light& light = read.lights.at(read.nodes.at(0).light.value());
    EXPECT_EQ(light.kind, ModelData::Light::Kind::spot);
    EXPECT_EQ(vec3(light.intensity, light.range, light.outer_cone), vec3(7, 3, 0.5F));
}

TEST_F(GlbWriting, StoresImagesOrNamesTheirFiles) {
    Image image = Image::blank({2, 1});
    image.set({1, 0}, vec4(1));
    save_image(image, folder.path() / "é 100%41.png");
    model.textures = {{"inside", image}, {"é 100%41.png"}};
    model.materials = {
        {.roughness = 0.25F,
         .base_color_map = {0,
                            {.minify = Filter::nearest, .mips = MipFilter::nearest, .wrap_v = Wrap::clamp}},
         .emissive_map = {1},
         .alpha_mode = AlphaMode::mask}};
    model.meshes[0].primitives[0].material = 0;

    const ModelData read = saved_and_loaded();
    const ModelData::Material& material = read.materials.at(0);
    EXPECT_EQ(material.roughness, 0.25F);
    EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
    const Sampling& sampling = material.base_color_map.sampling;
    EXPECT_EQ(std::tuple(sampling.magnify, sampling.minify, sampling.mips, sampling.wrap_u, sampling.wrap_v),
              std::tuple(Filter::linear, Filter::nearest, MipFilter::nearest, Wrap::repeat, Wrap::clamp));
    EXPECT_EQ(read.textures.at(material.base_color_map.texture.value()).image.bytes, image.bytes);
    EXPECT_EQ(read.textures.at(material.emissive_map.texture.value()).image.bytes, image.bytes);
    EXPECT_EQ(read.files.size(), 1);
}

TEST_F(GlbWriting, RefusesWhatItCannotWrite) {
    const auto refuses = [&](const char* cause, void (*damage)(ModelData&)) {
        ModelData damaged = model;
        damage(damaged);
        EXPECT_THAT([&] { save_glb(damaged, path); }, throws_error("out.glb", cause));
    };
    refuses("nothing", [](ModelData& data) { data = {}; });
    refuses("animations", [](ModelData& data) { data.animations.resize(1); });
    refuses("morph", [](ModelData& data) { data.meshes[0].primitives[0].geometry.morph_targets.resize(1); });
    refuses("0 materials", [](ModelData& data) { data.meshes[0].primitives[0].material = 0; });
    refuses("earlier nodes", [](ModelData& data) { data.nodes[0].parent = 0; });
    refuses("rgba8",
            [](ModelData& data) { data.textures = {{"", Image::blank({1, 1}, PixelFormat::rgba32f)}}; });
    EXPECT_FALSE(std::filesystem::exists(path));
}

} // namespace
} // namespace tessera::test
