// Depth, ids, normals, calibrated cameras and turntables.

#include "command.hpp"

#include <fmt/format.h>

#include <cstring>

namespace tessera::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class DataCommand : public Command {
protected:
    /// Checks the header against NumPy's description of the format.
    template <typename T>
    std::vector<T> npy(const std::string& name, const std::string& type, const std::string& shape) const {
        const std::string file = contents(name);
        EXPECT_EQ(file.substr(0, 8), std::string("\x93NUMPY\1\0", 8));
        const std::size_t start = 10 + static_cast<unsigned char>(file.at(8)) + 256 * file.at(9);
        EXPECT_EQ(start % 64, 0);
        EXPECT_THAT(file.substr(10, start - 10),
                    testing::MatchesRegex(
                        fmt::format(R"(\{{'descr': '{}', 'fortran_order': False, 'shape': \({}\), \}} *)"
                                    "\n",
                                    type, shape)));
        std::vector<T> values((file.size() - start) / sizeof(T));
        std::memcpy(values.data(), &file.at(start), file.size() - start);
        return values;
    }
};

TEST_F(DataCommand, ACalibratedCameraPutsTheCubeOnThePredictedPixels) {
    // From (0.5, 0.25, 5), the front face spans x = -1.5 to 0.5 and y = -0.75 to 1.25, at z = 4.
    succeed("render cube.obj --size 64x48 --intrinsics 40,24,20.5,10 --pose "
            "1,0,0,0.5,0,-1,0,0.25,0,0,-1,5,0,0,0,1 "
            "--depth d.npy --ids i.NPY --normals n.npy");
    const auto depth = npy<float>("d.npy", "<f4", "48, 64");
    const auto ids = npy<std::uint32_t>("i.NPY", "<u4", "48, 64");
    const auto normals = npy<vec3>("n.npy", "<f4", "48, 64, 3");
    ASSERT_EQ(normals.size(), 48 * 64);
    for (std::size_t index = 0; index < normals.size(); ++index) {
        const bool inside = index % 64 >= 6 && index % 64 <= 25 && index / 64 >= 6 && index / 64 <= 17;
        ASSERT_NEAR(depth.at(index), inside ? 4 : 0, 1e-5) << index;
        ASSERT_EQ(ids.at(index) != 0, inside);
        ASSERT_TRUE(is_near(normals[index], vec3(0, 0, inside ? 1 : 0), 1e-4F));
    }
}

TEST_F(DataCommand, EachFormatHoldsTheSameOrthographicView) {
    const std::string view = "render cube.obj --size 8x4 --eye 7,0,0 --ortho 4 ";
    succeed(view + "--depth d.exr --normals n.exr --ids i.exr");
    succeed(view + "--depth d.png --normals n.png --ids i.png -o colour.png");
    const auto shows_face = [&](const char* name, const vec4& face, const vec4& rest) {
        return shows(load_image(folder.path() / name), [&](uvec2 at) {
            return (at.x == 3 || at.x == 4) && (at.y == 1 || at.y == 2) ? face : rest;
        });
    };
    const json names = json::parse(contents("i.json"));
    ASSERT_EQ(names.size(), 1);
    EXPECT_TRUE(shows_face("i.exr", {vec3(std::stof(names.begin().key())), 1}, black));
    EXPECT_TRUE(shows_face("d.exr", {6, 6, 6, 1}, black));
    EXPECT_TRUE(shows_face("n.exr", red, black));
    EXPECT_TRUE(shows_face("d.png", white, nothing));
    EXPECT_TRUE(shows_face("n.png", {1, 0.5F, 0.5F, 1}, nothing));
    EXPECT_EQ(count_covered(load_image(folder.path() / "i.png")), 4);
}

TEST_F(DataCommand, ANodeHasOneIdWhateverItsPrimitivesAndItsNameStaysText) {
    const std::array<float, 18> positions{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0};
    folder.write("square.bin", {reinterpret_cast<const char*>(positions.data()), sizeof positions});
    folder.write("pair.gltf", R"({"asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "name": "\"é\"\\\n\u001b"}, {"mesh": 0, "translation": [-1, 0, 0], "name": "left"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 1}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "buffers": [{"uri": "square.bin", "byteLength": 72}]})");
    succeed("render pair.gltf --size 8x4 --eye 0,0.5,1 --ortho 1 --ids ids.npy");
    const json names = json::parse(contents("ids.json"));
    EXPECT_EQ(names.size(), 2);
    const auto ids = npy<std::uint32_t>("ids.npy", "<u4", "4, 8");
    for (std::size_t index = 0; index < 32; ++index) {
        EXPECT_EQ(names.at(std::to_string(ids.at(index))), index % 8 < 4 ? "left" : "\"é\"\\\n\x1b");
    }
}

TEST_F(DataCommand, ATurntableOrbitsAndKeepsTheModelInView) {
    folder.write("slab.obj", "v -3 -1 -1\nv 3 -1 -1\nv 3 1 1\nv -3 1 1\nf 1 2 3 4\n");
    succeed("render slab.obj --size 32x48 --turntable 12 --samples 1 -o slab.png");
    for (int view = 0; view < 12; ++view) {
        const Image image = load_image(folder.path() / fmt::format("slab_{:03}.png", view));
        EXPECT_EQ(count_pixels(image,
                               [](uvec2 at, const vec4& color) {
                                   return color.a > 0 && (at.x % 31 == 0 || at.y % 47 == 0);
                               }),
                  0);
    }
    succeed("render cube.obj --size 1x1 --eye 0,0,5 --turntable 4 --normals n.npy");
    const std::array<vec3, 4> faces{{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}}};
    for (std::size_t view = 0; view < faces.size(); ++view) {
        EXPECT_TRUE(
            is_near(npy<vec3>(fmt::format("n_{:03}.npy", view), "<f4", "1, 1, 3").at(0), faces[view]));
    }
}

TEST_F(DataCommand, WrongCamerasAndOutputsAreRefused) {
    for (const std::string option :
         {"--depth d.jpg", "--intrinsics 1,2,3", "--intrinsics 0,1,0,0", "--intrinsics 9,9,0,0 --fov 40",
          "--ortho 0", "--ortho 2 --intrinsics 9,9,0,0", "--pose 1,0,0",
          "--pose 1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1", "--pose 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 --eye 1,1,1",
          "--turntable 0", "--asset-root nowhere"}) {
        expect_refusal(2, "render cube.obj -o out.png " + option, option.substr(0, option.find(' ')));
    }
    expect_refusal(2, "render cube.obj -o out.png --depth ./out.png", "two outputs");
    expect_refusal(2, "render map.tmx -o out.png --ids ids.npy", "map.tmx");
    expect_refusal(1, "render cube.obj -o out.png --depth nowhere/d.npy", "nowhere");
}

TEST_F(DataCommand, AnAssetRootConfinesReferences) {
    folder.write("secret.bin", std::string(36, '\0'));
    folder.write("uploads/a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "../secret.bin", "byteLength": 36}]})");
    expect_refusal(1, "render uploads/a.gltf --asset-root uploads -o out.png", "secret.bin");
    succeed("render uploads/a.gltf --asset-root . --size 8x8 -o out.png");
    EXPECT_THAT(run("batch uploads -o out --asset-root uploads").column("status"), ElementsAre("error"));
    folder.write("jobs.jsonl", R"({"input": "uploads/a.gltf", "output": "b.png", "asset-root": "."})");
    EXPECT_THAT(run("batch jobs.jsonl --asset-root uploads").out, ElementsAre(HasSubstr("command line")));
}

} // namespace
} // namespace tessera::test
