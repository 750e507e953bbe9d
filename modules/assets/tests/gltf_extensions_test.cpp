#include "gltf_fixture.hpp"

#include <meshoptimizer.h>

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Gltf, InstancesLieInsideTheirNode) {
    add_floats({0, 0, 1, 0}, 4);
    const auto instanced = [&](std::string_view attributes) {
        return load({{"nodes", fmt::format(R"([{{"mesh":0,"scale":[2,2,2],
            "extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":{{{}}}}}}}}}])",
                                           attributes)}});
    };
    EXPECT_EQ(count_triangles(instanced(R"("TRANSLATION":0)")), 3);
    EXPECT_EQ(compute_bounds(instanced(R"("TRANSLATION":0)")).max, dvec3(4, 4, 0));
    EXPECT_EQ(compute_bounds(instanced(R"("ROTATION":1)")).min, dvec3(-2, -2, 0));
    EXPECT_THAT([&] { instanced(R"("TRANSLATION":0,"ROTATION":1)"); },
                throws_error("ROTATION", "same number"));
}

TEST_F(Gltf, ReadsCamerasAndLights) {
    const ModelData model = load(
        {{"nodes", R"([{"camera":1,"extensions":{"KHR_lights_punctual":{"light":0}}}])"},
         {"cameras", R"([{"type":"perspective","perspective":{"yfov":0.5,"znear":2}},
            {"type":"orthographic","orthographic":{"xmag":3,"ymag":4,"znear":0,"zfar":9}},{"type":"perspective"}])"},
         {"extensions", R"({"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":5,"spot":{}}]}})"}});
    const ModelData::Camera& first = model.cameras.at(0);
    EXPECT_EQ(vec3(first.vertical_fov, first.near, first.far), vec3(0.5, 2, INFINITY));
    EXPECT_FALSE(first.aspect || first.orthographic);
    EXPECT_EQ(model.cameras.at(model.nodes[0].camera.value()).half_size, vec2(3, 4));
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("cameras[2]")));
    const ModelData::Light& light = model.lights.at(model.nodes[0].light.value());
    EXPECT_EQ(light.kind, ModelData::Light::Kind::spot);
    EXPECT_TRUE(near(vec3(light.intensity, light.inner_cone, light.outer_cone), {5, 0, 0.785398}));
    EXPECT_EQ(light.range, INFINITY);
}

TEST_F(Gltf, EachMaterialExtensionFillsItsOwnFactorAndMap) {
    using M = ModelData::Material;
    struct Case {
        const char* extension;
        const char* factor;
        float M::* value;
        float fallback;
        const char* texture;
        ModelData::Map M::* map;
    };
    folder.write("a.png", png_of({vec4(1)}));
    for (const Case& each : std::vector<Case>{
             {"specular", "specularFactor", &M::specular, 1, "specular", &M::specular_map},
             {"specular", "specularFactor", &M::specular, 1, "specularColor", &M::specular_color_map},
             {"clearcoat", "clearcoatFactor", &M::clearcoat, 0, "clearcoat", &M::clearcoat_map},
             {"clearcoat", "clearcoatFactor", &M::clearcoat, 0, "clearcoatNormal", &M::clearcoat_normal_map},
             {"clearcoat", "clearcoatRoughnessFactor", &M::clearcoat_roughness, 0, "clearcoatRoughness",
              &M::clearcoat_roughness_map},
             {"sheen", "sheenRoughnessFactor", &M::sheen_roughness, 0, "sheenRoughness",
              &M::sheen_roughness_map},
             {"sheen", "sheenRoughnessFactor", &M::sheen_roughness, 0, "sheenColor", &M::sheen_color_map},
             {"transmission", "transmissionFactor", &M::transmission, 0, "transmission",
              &M::transmission_map},
             {"volume", "thicknessFactor", &M::thickness, 0, "thickness", &M::thickness_map},
             {"volume", "attenuationDistance", &M::attenuation_distance, INFINITY, "thickness",
              &M::thickness_map},
             {"iridescence", "iridescenceFactor", &M::iridescence, 0, "iridescence", &M::iridescence_map},
             {"iridescence", "iridescenceThicknessMaximum", &M::iridescence_thickness_max, 400,
              "iridescenceThickness", &M::iridescence_thickness_map},
             {"anisotropy", "anisotropyStrength", &M::anisotropy, 0, "anisotropy", &M::anisotropy_map},
             {"pbrSpecularGlossiness", "glossinessFactor", &M::glossiness, 1, "diffuse", &M::base_color_map},
             {"pbrSpecularGlossiness", "glossinessFactor", &M::glossiness, 1, "specularGlossiness",
              &M::specular_glossiness_map}}) {
        SCOPED_TRACE(each.texture);
        const auto with = [&](const std::string& members) {
            return load(textured(
                fmt::format(R"("extensions":{{"KHR_materials_{}":{{{}}}}})", each.extension, members)));
        };
        EXPECT_EQ(with("").materials[0].*each.value, each.fallback);
        const ModelData model = with(fmt::format(R"("{}":0.25,"{}Texture":{{"index":0,
            "extensions":{{"KHR_texture_transform":{{"rotation":2}}}}}})",
                                                 each.factor, each.texture));
        EXPECT_EQ(model.materials[0].*each.value, 0.25F);
        EXPECT_EQ((model.materials[0].*each.map).sampling.rotation, 2);
        EXPECT_FALSE(model.textures.at(1).image.bytes.empty());
    }
}

TEST_F(Gltf, AMeshSuitsEveryVariant) {
    folder.write("a.png", png_of({vec4(1)}));
    add_floats({0, 0, 1, 0, 0, 1}, 2);
    add_floats({0, 0, 0, 1, 1, 0}, 2);
    Members file = primitive(R"("material":0,"attributes":{"POSITION":0,"TEXCOORD_2":1,"TEXCOORD_3":2},
        "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})");
    file["extensions"] = R"({"KHR_materials_variants":{"variants":[{"name":"plain"},{"name":"coated"}]}})";
    file["materials"] = R"([{"emissiveTexture":{"index":0,"texCoord":2}},
        {"extensions":{"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0,"texCoord":3}}}}])";
    file.merge(textured(""));
    const ModelData model = load(file);
    const ModelData::Primitive& part = model.meshes[0].primitives[0];
    EXPECT_THAT(model.variants, ElementsAre("plain", "coated"));
    EXPECT_THAT(part.variant_materials, ElementsAre(std::nullopt, 1));
    EXPECT_EQ(model.materials[0].emissive_map.sampling.uv_set, 0);
    EXPECT_EQ(model.materials[1].clearcoat_normal_map.sampling.uv_set, 1);
    EXPECT_TRUE(near(part.geometry.tangents.at(0), {0, 1, 0, 1}));
}

TEST_F(Gltf, BasisTexturesNeedAFallback) {
    folder.write("a.png", png_of({vec4(1)}));
    Members file = textured(R"("emissiveTexture":{"index":0})");
    for (const char* textures : {R"([{"source":1,"extensions":{"KHR_texture_basisu":{"source":0}}}])",
                                 R"([{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}])"}) {
        file["textures"] = textures;
        EXPECT_EQ(load(file).materials[0].emissive_map.texture, 1);
    }
    file["textures"] = R"([{"extensions":{"KHR_texture_basisu":{"source":0}}}])";
    EXPECT_THAT([&] { load(file); }, throws_error("textures[0]", "KHR_texture_basisu", "fallback"));
}

/// A triangle with normals, in views that are all compressed.
class Meshopt : public Gltf {
public:
    /// `encode` fills a buffer and returns the size.
    template <typename Encode>
    void add_view(std::string_view parameters, const Encode& encode) {
        std::vector<unsigned char> bytes(1024);
        bytes.resize(encode(bytes.data(), bytes.size()));
        packed_views +=
            fmt::format(R"({}{{"buffer":1,"byteLength":36,"extensions":{{"EXT_meshopt_compression":
            {{"buffer":0,"byteOffset":{},"byteLength":{},"count":3,{}}}}}}})",
                        packed_views.empty() ? '[' : ',', binary.size(), bytes.size(), parameters);
        binary += bytes_of(bytes);
    }

    Meshopt() {
        const std::array<vec3, 3> positions{{{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}}};
        const std::vector<vec4> normals(3, vec4(0, 0.6, -0.8, 0));
        const std::array<unsigned, 3> indices{0, 1, 2};
        std::array<std::uint32_t, 9> filtered{};
        meshopt_encodeFilterExp(filtered.data(), 3, 12, 16, &positions[0].x, meshopt_EncodeExpSeparate);
        add_view(R"("mode":"ATTRIBUTES","filter":"EXPONENTIAL","byteStride":12)", [&](auto* data, auto size) {
            return meshopt_encodeVertexBuffer(data, size, filtered.data(), 3, 12);
        });
        meshopt_encodeFilterOct(filtered.data(), 3, 8, 16, &normals[0].x);
        add_view(R"("mode":"ATTRIBUTES","filter":"OCTAHEDRAL","byteStride":8)", [&](auto* data, auto size) {
            return meshopt_encodeVertexBuffer(data, size, filtered.data(), 3, 8);
        });
        packed_views.insert(packed_views.rfind(R"("extensions")"), R"("byteStride":8,)");
        add_view(R"("mode":"TRIANGLES","byteStride":2)", [&](auto* data, auto size) {
            return meshopt_encodeIndexBuffer(data, size, indices.data(), 3);
        });
        add_view(R"("mode":"INDICES","byteStride":4)", [&](auto* data, auto size) {
            return meshopt_encodeIndexSequence(data, size, indices.data(), 3);
        });
    }

    /// With one piece of the views' JSON replaced.
    [[nodiscard]] MeshData decoded(int indices, std::string_view from = "", std::string_view to = "") const {
        Members file =
            primitive(fmt::format(R"("attributes":{{"POSITION":0,"NORMAL":1}},"indices":{})", indices));
        file["bufferViews"] = (packed_views + "]").replace(packed_views.find(from), from.size(), to);
        file["buffers"] =
            fmt::format(R"([{{"uri":"a.bin","byteLength":{}}},{{"uri":"absent.bin","byteLength":36,
            "extensions":{{"EXT_meshopt_compression":{{"fallback":true}}}}}}])",
                        binary.size());
        file["accessors"] = R"([{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},
            {"bufferView":1,"componentType":5122,"type":"VEC3","count":3,"normalized":true},
            {"bufferView":2,"componentType":5123,"type":"SCALAR","count":3},
            {"bufferView":3,"componentType":5125,"type":"SCALAR","count":3}])";
        return load(file).meshes.at(0).primitives.at(0).geometry;
    }

    std::string packed_views;
};

TEST_F(Meshopt, DecodesEveryModeWithoutTheFallbackFile) {
    for (const MeshData& mesh : {decoded(2), decoded(3), decoded(2, "EXT_", "KHR_")}) {
        EXPECT_THAT(triangles_of(mesh), ElementsAre(Triangle{{{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}}}));
        EXPECT_TRUE(near(mesh.normals.at(2), {0, 0.6, -0.8}, 1e-3));
    }
}

TEST_F(Meshopt, RefusesParametersThatDoNotFit) {
    struct Case {
        std::string from;
        std::string to;
        std::string message;
    };
    for (const Case& each : std::vector<Case>{{"EXPONENTIAL", "QUATERNION", "multiple of 8"},
                                              {"EXPONENTIAL", "SQUARE", "SQUARE"},
                                              {R"("byteStride":2)", R"("byteStride":3)", "multiple of 2"},
                                              {R"("INDICES")", R"("INDICES","filter":"COLOR")", "only for"},
                                              {R"(3,"mode":"TRI)", R"(4,"mode":"TRI)", "multiple of 3"},
                                              {R"("count":3)", R"("count":3e9)", "cannot fit"},
                                              {R"("byteOffset":36)", R"("byteOffset":35)", "damaged"}}) {
        EXPECT_THAT([&] { return decoded(2, each.from, each.to); }, throws_error("a.GLTF", each.message));
    }
}

TEST_F(Gltf, RefusesDamagedDracoData) {
    const Members file = primitive(R"("attributes":{"POSITION":0},
        "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}})");
    EXPECT_THAT([&] { load(file); }, throws_error("a.GLTF", "KHR_draco_mesh_compression", "damaged"));
}

} // namespace
} // namespace tessera::test
