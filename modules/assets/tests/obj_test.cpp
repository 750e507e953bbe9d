#include "fixtures.hpp"

#include <fmt/format.h>

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

class Obj : public testing::Test {
public:
    /// The square's vertices come first.
    ModelData load(std::string_view text, const ModelOptions& options = {}) const {
        return load_model(folder.write("a.obj", fmt::format("{}{}", square, text)), options);
    }

    [[nodiscard]] MeshData geometry(std::string_view text) const {
        return load(text).meshes.at(0).primitives.at(0).geometry;
    }

    /// A textured triangle whose material has these statements.
    [[nodiscard]] ModelData with_material(std::string_view statements) const {
        folder.write("a.mtl", fmt::format("newmtl paint\n{}", statements));
        return load("mtllib a.mtl\nusemtl paint\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3");
    }

    TemporaryFolder folder;
};

TEST_F(Obj, ReadsEveryFormOfCorner) {
    const MeshData mesh =
        geometry("vt 0.25 0.25\nvn 0 3 0\nf 1/1/1 -3/-1/-1 3/1/1\nf 1//1 3//1 4//1\nf 1/1/ 2/1 3\n");
    EXPECT_EQ(triangles_of(mesh).at(0), (Triangle{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}}));
    EXPECT_EQ(mesh.uv0.at(0), vec2(0.25, 0.75));
    EXPECT_EQ(mesh.normals.at(0), vec3(0, 1, 0));
    EXPECT_EQ(mesh.normals.at(mesh.indices.back()), vec3(0, 0, 1));
    EXPECT_TRUE(geometry("f 1 2 3").normals.empty());
}

TEST_F(Obj, UntidyFilesReadLikeCleanOnes) {
    for (const char* text :
         {"\xEF\xBB\xBFv\t0 0 0\r\n  v +1. 0 0 1\r\n# C:\\\r\nv 1e0 \\\r\n1 0 # top\r\nf 1 2\\\r\n3 # end",
          "v 0 0 0\rv 1 0 0\rv 1 1 1e-60\rf 1 2 3\r"}) {
        const ModelData model = load_model(folder.write("é b.OBJ", text));
        EXPECT_EQ(triangles_of(model.meshes.at(0).primitives.at(0).geometry),
                  triangles_of(geometry("f 1 2 3")));
    }
}

TEST_F(Obj, ConcavePolygonsAreCoveredOnce) {
    const std::string points = "v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 2 3\nv 0 2 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\n";
    for (const auto& [face, area] : {std::pair("f 5 6 7 8 9 10 11 12", 7.0F),
                                     {"f 9 8 7 6 5 12 11 10", -7.0F},
                                     {"f 6 10 12 5", 3.0F},
                                     {"f 5 6 10 12", 3.0F},
                                     {"f 5 6 6 7 12", 9.0F}}) {
        float sum = 0;
        for (const Triangle& triangle : triangles_of(geometry(points + face))) {
            EXPECT_GE(area_vector(triangle).x * area, 0) << face;
            sum += area_vector(triangle).x;
        }
        EXPECT_EQ(sum, area) << face;
    }
    EXPECT_EQ(geometry("f 1 3 2 4 1 3").triangle_count(), 4); // crosses itself
}

TEST_F(Obj, SmoothingGroupsReachAcrossObjects) {
    const auto normal = [&](std::string_view first, std::string_view second) {
        return geometry(fmt::format("v 0 0 -1\ns {}\nf 1 2 4\ng other\ns {}\nf 1 4 5\n", first, second))
            .normals.at(0);
    };
    EXPECT_TRUE(near(normal("1", "1"), glm::normalize(vec3(-1, 0, 1))));
    EXPECT_TRUE(near(normal("1", "2"), {0, 0, 1}));
    EXPECT_TRUE(near(normal("1", "off"), {0, 0, 1}));
}

TEST_F(Obj, VertexColorsBecomeLinear) {
    EXPECT_TRUE(near(geometry("v 0 0 1 1 0.5 0\nf 5 1 2").colors.at(0), {1, 0.21404, 0, 1}));
    const MeshData bytes = geometry("v 0 0 1 255 0 0\nf 5 1 2");
    EXPECT_TRUE(near(bytes.colors.at(0), {1, 0, 0, 1}));
    EXPECT_TRUE(near(bytes.colors.at(1), vec4(1)));
}

TEST_F(Obj, MapCoordinatesKeepTheirPrecision) {
    const auto path = folder.write("a.obj", "v 5000000.01 0 0\nv 5000000.02 0 0\nv 5000000.01 1 0\nf 1 2 3");
    EXPECT_TRUE(near(compute_bounds(load_model(path)).max, {5000000.02, 1, 0}));
}

TEST_F(Obj, LargeFilesKeepIndicesSettingsAndLineNumbers) {
    std::string text = "o scan\n";
    for (int face = 0; face < 20'000; ++face) {
        text += fmt::format("v {0} 0 0\nv {0} \\\n1 0\nv {0} 0 1\nf -3 -2 \\\n-1\n", face);
    }
    const ModelData model = load(text);
    ASSERT_EQ(model.meshes.size(), 1);
    const std::vector<Triangle> triangles = triangles_of(model.meshes[0].primitives.at(0).geometry);
    ASSERT_EQ(triangles.size(), 20'000);
    for (std::size_t face = 0; face < triangles.size(); ++face) {
        ASSERT_EQ(triangles[face], (Triangle{{{face, 0, 0}, {face, 1, 0}, {face, 0, 1}}}));
    }
    EXPECT_THAT([&] { load(text + "f 0 1 2\n" + text + "v x"); }, throws_error("a.obj: line 120006"));
}

TEST_F(Obj, GroupsBecomeMeshesAndMaterialsPrimitives) {
    folder.write("my first.mtl", "newmtl dark red\nKd 0.5 0 0\n");
    folder.write("b.MTL", "newmtl blue\nKd 0 0 1\n");
    const ModelData model =
        load("mtllib my first.mtl b.mtl\no one\nusemtl dark red\nf 1 2 3\nusemtl blue\nf 1 2 3\n"
             "usemtl dark red\nf 1 2 3\ng two\nf 1 2 3 4\n");
    ASSERT_EQ(model.meshes.size(), 2);
    ASSERT_EQ(model.meshes[0].primitives.size(), 2);
    EXPECT_EQ(model.meshes[0].primitives[0].geometry.triangle_count(), 2);
    EXPECT_EQ(model.nodes.at(1).name, "two");
    EXPECT_EQ(model.materials.at(model.meshes[1].primitives.at(0).material.value()).base_color,
              vec4(0.5, 0, 0, 1));
    EXPECT_TRUE(model.warnings.empty());
}

TEST_F(Obj, PhongValuesMapToPbr) {
    const ModelData::Material phong =
        with_material("Kd 0.5\nKs 1 1 1\nNs 30\nKe 0 2 0\nTr 0.25").materials.at(0);
    EXPECT_EQ(phong.base_color, vec4(0.5, 0.5, 0.5, 0.75));
    EXPECT_EQ(phong.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(phong.emissive, vec3(0, 2, 0));
    EXPECT_FLOAT_EQ(phong.roughness, 0.5F);
    EXPECT_EQ(with_material("Ks 0 0 0\nNs 30").materials[0].roughness, 1);
    EXPECT_EQ(with_material("d 1\nTr 0.5").materials[0].alpha_mode, AlphaMode::opaque);
    const ModelData::Material pbr = with_material("Pr 0.25\nPm 1\nNs 30").materials.at(0);
    EXPECT_EQ(vec2(pbr.roughness, pbr.metallic), vec2(0.25, 1));
}

TEST_F(Obj, ReadsTextureOptionsAndWindowsNames) {
    folder.write("Maps/old wood.png", png_of({{1, 0, 0, 1}}));
    const ModelData model =
        with_material("Kd 0 0 0\nmap_Kd -s 2 3 -blendu off -o 0.5 0.25 0 maps\\Old Wood.png -clamp on\r\n");
    const ModelData::Material& material = model.materials.at(0);
    EXPECT_EQ(material.base_color, vec4(1));
    EXPECT_EQ(model.textures.at(material.base_color_map.texture.value()).image.at({0, 0}), vec4(1, 0, 0, 1));
    const Sampling& sampling = material.base_color_map.sampling;
    EXPECT_EQ(sampling.wrap_v, Wrap::clamp);
    // The file's (1, 1) moves to (2.5, 3.25); both are flipped here.
    EXPECT_EQ(vec2(1, 0) * sampling.scale + sampling.offset, vec2(2.5, 1 - 3.25));
}

TEST_F(Obj, SeparateMapsAreCombined) {
    folder.write("red.png", png_of({{1, 0, 0, 1}}));
    folder.write("ramp.png", png_of({{0, 0, 0, 1}, {0.4, 0.4, 0.4, 1}, vec4(1)}));
    const ModelData model =
        with_material("map_Kd red.png\nmap_d ramp.png\nmap_Pr ramp.png\nbump -bm 2 ramp.png");
    const ModelData::Material& material = model.materials.at(0);
    const auto middle = [&](const ModelData::Map& map) {
        return model.textures.at(map.texture.value()).image.at({1, 0});
    };
    EXPECT_TRUE(near(middle(material.base_color_map), {1, 0, 0, 0.4}));
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_TRUE(near(middle(material.metallic_roughness_map), {1, 0.4, 1, 1}));
    EXPECT_LT(middle(material.normal_map).x, 0.5F); // leans away from the rise
    EXPECT_EQ(material.normal_scale, 2);
    EXPECT_TRUE(near(model.meshes[0].primitives[0].geometry.tangents.at(0), {1, 0, 0, 1}));
}

TEST_F(Obj, LinesAndPointsArePrimitivesOfTheirOwn) {
    const ModelData model = load("s 1\nl 1 2 3\nf 1 2 3 4\np 4 -2\nl 3 4");
    const std::vector<ModelData::Primitive>& parts = model.meshes.at(0).primitives;
    ASSERT_EQ(parts.size(), 3);
    EXPECT_EQ(parts[0].geometry.topology, Topology::lines);
    EXPECT_THAT(parts[0].geometry.indices, ElementsAre(0, 1, 1, 2, 2, 3));
    EXPECT_EQ(parts[1].geometry.triangle_count(), 2);
    EXPECT_EQ(parts[2].geometry.topology, Topology::points);
    EXPECT_THAT(parts[2].geometry.positions, ElementsAre(vec3(0, 1, 0), vec3(1, 1, 0)));
}

TEST_F(Obj, WhatIsMissingIsAWarning) {
    EXPECT_THAT(load("mtllib lost.mtl\nusemtl gold\nf 1 2 3\ncurv 0 1 1 2").warnings,
                ElementsAre(HasSubstr("curves"), HasSubstr("lost.mtl"), HasSubstr("gold")));
    folder.write("a.gif", "GIF89a");
    folder.write("cut.png", png_of({vec4(1)}).substr(0, 45));
    const ModelData model = with_material("Kd 0 1 0\nNs high\nmap_Kd lost.png\nmap_Ke a.gif\nmap_d cut.png");
    EXPECT_THAT(model.warnings,
                testing::UnorderedElementsAre(HasSubstr("a.mtl: line 3"), HasSubstr("lost.png"),
                                              HasSubstr("a.gif"), HasSubstr("cut.png")));
    EXPECT_EQ(model.materials.at(0).base_color, vec4(0, 1, 0, 1));
    EXPECT_FALSE(model.materials[0].base_color_map.texture || model.materials[0].emissive_map.texture);
}

TEST_F(Obj, RefusesBrokenGeometry) {
    std::string huge_face = "f";
    for (int corner = 0; corner <= 16384; ++corner) {
        huge_face += " 1";
    }
    for (const auto& [text, message] : {std::pair("f 1 2 5", "no vertex 5"),
                                        {"f 1 2 -5", "no vertex -5"},
                                        {"f 1/1 2 3", "no texture coordinate 1"},
                                        {"f 1//1 2 3", "no normal 1"},
                                        {"f 1 2 x", "not \"x\""},
                                        {"v 1 2", "3 finite numbers"},
                                        {"v nan 0 0", "finite"},
                                        {"v 1,5 0 0", "1,5"},
                                        {huge_face.c_str(), "16384"}}) {
        const std::string_view line = text;
        EXPECT_THAT([&] { load(line); }, throws_error("a.obj: line 5", message));
    }
    EXPECT_THAT([&] { return load_model(folder.write("b.obj", "<html>")); },
                throws_error("b.obj", "no vertices"));
    EXPECT_THAT([&] { return load_model(folder.write("b.obj", {"\xFF\xFEv\0 \0", 6})); },
                throws_error("UTF-16"));
}

} // namespace
} // namespace tessera::test
