#include "gltf_fixture.hpp"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Gltf, ABarePrimitiveIsFlatWithTheDefaultMaterial) {
    const ModelData model = load();
    const ModelData::Primitive& first = model.meshes.at(0).primitives.at(0);
    EXPECT_THAT(triangles_of(first.geometry), ElementsAre(Triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}));
    EXPECT_TRUE(first.geometry.normals.empty());
    EXPECT_EQ(model.materials.at(first.material.value()).metallic, 1);
    EXPECT_EQ(model.materials[0].roughness, 1);
    EXPECT_TRUE(model.warnings.empty());
    EXPECT_TRUE(load({}, {.for_rendering = false}).materials.empty());
}

TEST_F(Gltf, PrimitivesThatShareAccessorsKeepTheirOwnModesAndTangents) {
    add_floats({0, 0, 1, 0, 0, 1}, 2);
    const std::string shared = R"("attributes":{"POSITION":0,"TEXCOORD_0":1})";
    const ModelData model =
        load({{"materials", R"([{"extensions":{"KHR_materials_anisotropy":{"anisotropyStrength":1}}},{}])"},
              {"meshes",
               fmt::format(R"([{{"primitives":[{{{0},"material":0}},{{{0},"material":1}},{{{0},"mode":0}},
                                         {{"attributes":{{"POSITION":0}}}},{{{0},"targets":[{{"POSITION":0}}]}}]}}])",
                           shared)}});
    const auto mesh = [&](std::size_t index) { return model.meshes.at(0).primitives.at(index).geometry; };
    EXPECT_EQ(mesh(0).tangents.size(), 3);
    EXPECT_THAT(mesh(1).positions, ElementsAre(vec3(0), vec3(1, 0, 0), vec3(0, 1, 0)));
    EXPECT_TRUE(mesh(1).tangents.empty());
    EXPECT_EQ(mesh(2).topology, Topology::points);
    EXPECT_TRUE(mesh(3).uv0.empty());
    EXPECT_EQ(mesh(4).morph_targets.size(), 1);
}

TEST_F(Gltf, GlbIsKnownByItsContentsAndRefusedWhenCutShort) {
    const std::string file = glb();
    EXPECT_EQ(count_triangles(load_model(folder.write("upload", file))), 1);
    for (std::size_t length = 0; length < file.size(); length += 7) {
        EXPECT_THAT([&] { return load_model(folder.write("a.glb", file.substr(0, length))); },
                    throws_error("a.glb"));
    }
    EXPECT_THAT([&] { return load_model(folder.write("a.glb", "glTF\1" + file.substr(5))); },
                throws_error("version 1"));
    EXPECT_THAT([&] { return load_model(folder.write("a.fbx", "Kaydara")); },
                throws_error("a.fbx", ".glb", ".obj"));
}

TEST_F(Gltf, FindsBuffersHoweverTheyAreNamed) {
    folder.write("Dé 1/100%41.bin", binary);
    for (const char* uri :
         {"D%C3%A9%201/100%2541.bin", "Dé 1/100%41.bin", R"(.\\dé 1\\100%41.BIN)", R"(C:\\work\\a.bin)",
          "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
        const ModelData model = load({{"buffers", fmt::format(R"([{{"uri":"{}","byteLength":36}}])", uri)}});
        EXPECT_EQ(compute_bounds(model).max, dvec3(1, 1, 0)) << uri;
    }
}

TEST_F(Gltf, ReadsInterleavedAndNormalisedIntegers) {
    add<std::int8_t>({9, -128, 0, 0, 9, 0, 127, 0, 9, 0, 0, -127},
                     R"("componentType":5120,"type":"VEC3","count":3,"normalized":true,"byteOffset":1)",
                     R"(,"byteStride":4)");
    add<std::uint16_t>({0, 13107, 65535, 0, 0, 0, 0, 0, 0},
                       R"("componentType":5123,"type":"VEC3","count":3,"normalized":true)");
    add<std::int16_t>({-300, 2, 0, 0, 0, 0}, R"("componentType":5122,"type":"VEC2","count":3)");
    const MeshData mesh = geometry(R"("attributes":{"POSITION":0,"NORMAL":1,"COLOR_0":2,"TEXCOORD_1":3})");
    EXPECT_THAT(mesh.normals, ElementsAre(vec3(-1, 0, 0), vec3(0, 1, 0), vec3(0, 0, -1)));
    EXPECT_TRUE(near(mesh.colors.at(0), {0, 0.2, 1, 1}));
    EXPECT_EQ(mesh.uv1.at(0), vec2(-300, 2));
}

TEST_F(Gltf, SparseValuesReplaceDataOrZeros) {
    add<std::uint8_t>({2, 3}, R"("componentType":5121,"type":"SCALAR","count":1)");
    for (const auto& [base, offset] : {std::pair(R"("bufferView":0,)", 0), {"", 0}, {"", 1}}) {
        accessors += fmt::format(R"(,{{{}"componentType":5126,"type":"VEC3","count":3,"sparse":{{"count":1,
            "indices":{{"bufferView":1,"componentType":5121,"byteOffset":{}}},
            "values":{{"bufferView":0,"byteOffset":12}}}}}})",
                                 base, offset);
    }
    const vec3 x(1, 0, 0);
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":2})").positions, ElementsAre(vec3(0), x, x));
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":3})").positions, ElementsAre(vec3(0), vec3(0), x));
    EXPECT_THAT([&] { return geometry(R"("attributes":{"POSITION":4})"); },
                throws_error("sparse", "index 3"));
}

TEST_F(Gltf, APrimitiveKeepsOnlyTheVerticesThatItUses) {
    add<std::uint8_t>({9, 2, 5}, R"("componentType":5121,"type":"SCALAR","count":3)");
    add<std::uint8_t>({4, 9}, R"("componentType":5121,"type":"SCALAR","count":2)");
    std::vector<vec3> positions(10);
    positions[5] = vec3(5);
    add(positions, R"("componentType":5126,"type":"VEC3","count":10,"sparse":{"count":2,
        "indices":{"bufferView":2,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}})");
    const MeshData mesh = geometry(R"("attributes":{"POSITION":3},"indices":1)");
    EXPECT_THAT(mesh.positions, ElementsAre(vec3(0), vec3(5), vec3(0, 1, 0)));
    EXPECT_THAT(mesh.indices, ElementsAre(2, 0, 1));
}

TEST_F(Gltf, StripsAndFansKeepTheirWinding) {
    add(std::vector<float>(15), R"("componentType":5126,"type":"VEC3","count":5)");
    add<std::uint32_t>({4, 3, 2, 1, 0}, R"("componentType":5125,"type":"SCALAR","count":5)");
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":1},"mode":5)").indices,
                ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":1},"mode":6,"indices":2)").indices,
                ElementsAre(3, 2, 4, 2, 1, 4, 1, 0, 4));
}

TEST_F(Gltf, PointsAndLinesBecomeLists) {
    EXPECT_EQ(geometry(R"("attributes":{"POSITION":0},"mode":0)").element_count(), 3);
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":0},"mode":1)").indices, ElementsAre(0, 1));
    EXPECT_THAT(geometry(R"("attributes":{"POSITION":0},"mode":2)").indices, ElementsAre(0, 1, 1, 2, 2, 0));
    const MeshData strip = geometry(R"("attributes":{"POSITION":0,"NORMAL":0},"mode":3)");
    EXPECT_THAT(strip.indices, ElementsAre(0, 1, 1, 2));
    EXPECT_EQ(strip.topology, Topology::lines);
    EXPECT_EQ(strip.triangle_count(), 0);
    validate(strip);
}

TEST_F(Gltf, ReadsMaterialsAndOnlyTheImagesInUse) {
    folder.write("a.png", png_of({{1, 0, 0, 1}}));
    const ModelData model = load(textured(R"("alphaMode":"MASK","doubleSided":true,"emissiveFactor":[1,0.5,0],
        "extensions":{"KHR_materials_unlit":{},"KHR_materials_emissive_strength":{"emissiveStrength":4}},
        "emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,3],"texCoord":1}}})"));
    const ModelData::Material& material = model.materials.at(0);
    EXPECT_EQ(material.emissive, vec3(4, 2, 0));
    EXPECT_TRUE(material.unlit && material.double_sided && material.alpha_mode == AlphaMode::mask);
    EXPECT_EQ(vec2(material.metallic, material.roughness), vec2(1));
    const Sampling& sampling = material.emissive_map.sampling;
    EXPECT_EQ(std::tie(sampling.magnify, sampling.minify, sampling.mips, sampling.wrap_u, sampling.wrap_v),
              std::tuple(Filter::nearest, Filter::linear, MipFilter::nearest, Wrap::clamp, Wrap::mirror));
    EXPECT_EQ(sampling.scale, vec2(2, 3));
    EXPECT_EQ(sampling.uv_set, 1);
    EXPECT_TRUE(model.textures.at(0).image.bytes.empty());
    EXPECT_EQ(model.textures.at(material.emissive_map.texture.value()).image.at({0, 0}), vec4(1, 0, 0, 1));
}

TEST_F(Gltf, ANormalMapGetsFlatNormalsAndTangentsFromItsOwnUvSet) {
    folder.write("a.png", png_of({vec4(1)}));
    add<float>({0, 0, 0, 1, 1, 0}, R"("componentType":5126,"type":"VEC2","count":3)");
    add(std::vector<float>(12, 1), R"("componentType":5126,"type":"VEC4","count":3)");
    const ModelData model =
        load(textured(R"("normalTexture":{"index":0,"texCoord":3})", R"(,"TEXCOORD_3":1,"TANGENT":2)"));
    const MeshData& mesh = model.meshes[0].primitives[0].geometry;
    EXPECT_EQ(model.materials[0].normal_map.sampling.uv_set, 1);
    EXPECT_EQ(mesh.uv1.size(), 3);
    EXPECT_TRUE(near(mesh.normals.at(0), {0, 0, 1}));
    EXPECT_TRUE(near(mesh.tangents.at(0), {0, 1, 0, 1}));
}

TEST_F(Gltf, AMissingOrBrokenImageIsAnError) {
    const auto load_textured = [&] { return load(textured(R"("occlusionTexture":{"index":0})")); };
    EXPECT_THAT(load_textured, throws_error("a.GLTF", "images[1]", "cannot find \"a.png\""));
    folder.write("a.png", png_of({vec4(1)}).substr(0, 45));
    EXPECT_THAT(load_textured, throws_error("a.GLTF", "a.png", "cut short"));
    folder.write("a.png", "#?RADIANCE\n");
    EXPECT_THAT(load_textured, throws_error("a.png", "PNG, JPEG or WebP"));
}

TEST_F(Gltf, MatricesSurviveDecomposition) {
    for (const vec3& scale :
         {vec3(1, 2, 3), vec3(1, -2, 3), vec3(-1), vec3(2, 0, -1), vec3(0, 0, 4), vec3(0)}) {
        const dmat4 matrix = compose({5e6 + 0.001, 2, 3}, glm::normalize(quat(1, 2, -3, 4)), scale);
        std::string numbers;
        for (int index = 0; index < 16; ++index) {
            numbers += fmt::format("{}{}", index == 0 ? "" : ",", matrix[index / 4][index % 4]);
        }
        const ModelData model = load({{"nodes", R"([{"matrix":[)" + numbers + "]}]"}});
        EXPECT_TRUE(model.warnings.empty());
        for (int column = 0; column < 4; ++column) {
            EXPECT_TRUE(near(node_transforms(model.nodes).at(0)[column], matrix[column]));
        }
    }
    EXPECT_THAT(load({{"nodes", R"([{"matrix":[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}])"}}).warnings,
                ElementsAre(HasSubstr("shear")));
}

TEST_F(Gltf, PlacesTheDefaultScene) {
    Members file{
        {"nodes", R"([{"mesh":0,"translation":[1,0,0]},{"children":[0],"rotation":[0,0,1,1],"scale":[2,2,2]},
                                  {"mesh":0,"name":"alone"}])"}};
    EXPECT_EQ(count_triangles(load(file)), 2);
    file["scenes"] = R"([{"nodes":[1]},{"nodes":[2]}])";
    const Bounds bounds = compute_bounds(load(file));
    EXPECT_TRUE(near(bounds.min, {-2, 2, 0}));
    EXPECT_TRUE(near(bounds.max, {0, 4, 0}));
    file["scene"] = "1";
    const ModelData model = load(file);
    EXPECT_THAT(scene_nodes(model), ElementsAre(2));
    EXPECT_EQ(model.nodes.at(2).name, "alone");
    EXPECT_THAT(scene_nodes(model, 0), ElementsAre(0, 1));
    EXPECT_EQ(compute_bounds(model, 0).max, bounds.max);
    EXPECT_THAT([&] { return count_triangles(model, 2); }, throws_error("no scene 2"));
}

TEST_F(Gltf, DeepHierarchiesDoNotOverflowTheStack) {
    std::string nodes = "[";
    for (int child = 1; child <= 100'000; ++child) {
        nodes += fmt::format(R"({{"translation":[1,0,0],"children":[{}]}},)", child);
    }
    EXPECT_EQ(compute_bounds(load({{"nodes", nodes + R"({"mesh":0}])"}})).min.x, 100'000);
}

TEST_F(Gltf, WarnsOfWhatItIgnores) {
    EXPECT_THAT(
        load({{"asset", R"({"version":"2.7"})"}, {"extensionsUsed", R"(["KHR_materials_unlit","X_y"])"}})
            .warnings,
        ElementsAre(HasSubstr("a.GLTF: the extension X_y")));
}

TEST_F(Gltf, ProgressEndsAtOneAndCanCancel) {
    float last = 0;
    load({}, {.on_progress = [&](float fraction) { last = fraction; }});
    EXPECT_EQ(last, 1);
    EXPECT_THROW(load({}, {.on_progress = [](float) { throw std::range_error("stop"); }}), std::range_error);
}

TEST_F(Gltf, RefusesBrokenDocuments) {
    const std::vector<std::array<std::string, 3>> cases{
        {"asset", "{}", "asset.version: is missing"},
        {"asset", R"({"version":"1.0"})", "glTF 1.0"},
        {"asset", R"({"version":"two"})", "not a version"},
        {"asset", R"({"version":"2.1","minVersion":"2.1"})", "minVersion"},
        {"extensionsRequired", R"(["X_y"])", "X_y"},
        {"extras", std::string(5000, '[') + std::string(5000, ']'), "too deep"},
        {"extras", "{", "not valid JSON"},
        {"buffers", R"([{"uri":"a.bin","byteLength":37}])", "only 36 bytes"},
        {"buffers", R"([{"uri":"b.bin","byteLength":36}])", "cannot find \"b.bin\""},
        {"buffers", R"([{"uri":"a.bin%00","byteLength":36}])", "cannot find"},
        {"buffers", R"([{"uri":".","byteLength":36}])", "not a regular file"},
        {"buffers", R"([{"uri":"scheme:a.bin","byteLength":36}])", "not fetched"},
        {"buffers", R"([{"uri":"data:;base64,*","byteLength":36}])", "base64"},
        {"bufferViews", R"([{"buffer":0,"byteOffset":1,"byteLength":36}])",
         "bufferViews[0]: ends at byte 37"},
        {"bufferViews", R"([{"buffer":0,"byteOffset":-1,"byteLength":36}])", "whole number"},
        {"bufferViews", R"([{"buffer":0,"byteStride":4,"byteLength":36}])", "byteStride"},
        {"accessors", R"([{"bufferView":0,"componentType":5126,"type":"VEC3","count":4}])",
         "ends at byte 48"},
        {"accessors", R"([{"componentType":5126,"type":"VEC3","count":30000000}])", "the limit is"},
        {"accessors", R"([{"componentType":5124,"type":"VEC3","count":3}])", "not a component type"},
        {"accessors", R"([{"componentType":5126,"type":"VEC2","count":3}])", "3 components"},
        {"materials", R"([{"alphaMode":"GLASS"}])", "GLASS"},
        {"materials", R"([{"normalTexture":{"index":0}}])", "the 0 textures"},
        {"nodes", R"([{"mesh":1}])", "nodes[0].mesh: 1 is out of range"},
        {"nodes", R"([{"children":[1]},{"children":[0]}])", "cycle"},
        {"nodes", R"([{"children":[2]},{"children":[2]},{}])", "already has a parent"},
        {"nodes", R"([{"scale":[1,2]}])", "3 items"},
        {"nodes", R"([{"scale":[1e39,1,1]}])", "too large"},
        {"nodes", R"([{"scale":[1e30,1,1],"children":[1]},{"scale":[1e30,1,1]}])", "too large"},
        {"extensionsRequired", R"(["KHR_texture_basisu"])", "KHR_texture_basisu"},
        {"nodes", R"([{"mesh":0,"skin":0}])", "the 0 skins"},
        {"nodes", R"([{"camera":0}])", "the 0 cameras"},
        {"nodes", R"([{"extensions":{"KHR_lights_punctual":{"light":0}}}])", "out of range"},
        {"skins", R"([{"joints":[1]}])", "joints[0]: 1 is out of range"},
        {"skins", R"([{"joints":[0],"inverseBindMatrices":0}])", "16 components"},
        {"cameras", R"([{"type":"fisheye"}])", "fisheye"},
        {"nodes", "7", "must be an array"},
        {"scenes", R"([{"nodes":[0,0]}])", "twice"}};
    for (const auto& [key, value, message] : cases) {
        const Members file{{key, value}};
        EXPECT_THAT([&] { load(file); }, throws_error("a.GLTF", message));
    }
}

TEST_F(Gltf, RefusesBrokenPrimitives) {
    add<std::uint16_t>({0, 1, 3}, R"("componentType":5123,"type":"SCALAR","count":3)");
    add<float>({0, 0, 0, 0, NAN, 0}, R"("componentType":5126,"type":"VEC2","count":3)");
    add<float>({0, 0}, R"("componentType":5126,"type":"VEC2","count":1)");
    add<float>({0, 1, 2}, R"("componentType":5126,"type":"SCALAR","count":3)");
    for (const auto& [text, message] :
         {std::pair(R"("attributes":{"POSITION":0},"indices":1)", "index 3 is out of range for 3 vertices"),
          {R"("attributes":{"POSITION":0,"TEXCOORD_0":2})", "accessors[2]: element 2 is not finite"},
          {R"("attributes":{"POSITION":0,"TEXCOORD_0":3})", "TEXCOORD_0: has 1 elements"},
          {R"("attributes":{"POSITION":0},"indices":4)", "unsigned"},
          {R"("attributes":{"POSITION":0},"mode":7)", "primitive mode"}}) {
        const Members file = primitive(text);
        EXPECT_THAT([&] { load(file); }, throws_error(message));
    }
}

TEST_F(Gltf, RefusesASmallFileThatUnpacksToTooMuch) {
    std::string primitives = R"({"attributes":{"POSITION":0}})";
    for (int doubling = 0; doubling < 6; ++doubling) {
        primitives += "," + primitives;
    }
    const Members file{{"accessors", R"([{"componentType":5126,"type":"VEC3","count":15000000}])"},
                       {"meshes", R"([{"primitives":[)" + primitives + "]}]"}};
    EXPECT_THAT([&] { load(file); }, throws_error("320000000 triangles", "limits"));
}

} // namespace
} // namespace tessera::test
