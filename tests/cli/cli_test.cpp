#include "command.hpp"
#include "tessera/core/file.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

int count_partly_covered(const Image& image) {
    return count_pixels(image, [](uvec2, const vec4& color) { return color.a > 0 && color.a < 1; });
}

TEST_F(Command, WrongUsageExitsWithTwoAndNamesTheOption) {
    expect_refusal(2, "", "render");
    expect_refusal(2, "paint", "paint");
    expect_refusal(2, "info", "FILE");
    expect_refusal(2, "render cube.obj", "--output");
    expect_refusal(2, "render cube.obj -o out.gif", "out.gif");
    for (const std::string option :
         {"--size 0x5",       "--size 64",         "--size 99999x1",   "--size -1x4",
          "--eye 1,2",        "--eye nan,0,0",     "--target a,b,c",   "--eye 1,1,1 --target 1,1,1",
          "--fov 0",          "--fov 180",         "--background red", "--background '#12345'",
          "--tonemap filmic", "--exposure inf",    "--samples 0",      "--samples 1.5",
          "--aa msaa",        "--raster software", "--device gpu",     "--repeat 0",
          "--colour 1"}) {
        expect_refusal(2, "render cube.obj -o out.png " + option, option.substr(0, option.find(' ')));
    }
    EXPECT_EQ(run("--help").status, 0);
    EXPECT_THAT(run("render --help").out, testing::Contains(HasSubstr("--no-shadows")));
}

TEST_F(Command, ChoosesAFilesAnimationAndCamera) {
    // A triangle, and a camera that slides from x = 0 to x = 1 in the first second.
    const std::array<float, 17> floats{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 1, 0, 2};
    write_file(folder.path() / "data.bin", std::as_bytes(std::span(floats)));
    folder.write("slide.gltf", R"({"asset": {"version": "2.0"},
        "buffers": [{"uri": "data.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "cameras": [{"name": "flat", "type": "orthographic",
                     "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 2]}],
        "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})");
    const auto left_edge = [&](const std::string& options) {
        const Image image = picture("slide.gltf --samples 1 --camera flat " + options);
        std::uint32_t x = 0;
        while (x < 64 && image.at({x, 23}).a == 0) {
            ++x;
        }
        return x;
    };
    EXPECT_EQ(left_edge(""), 32);
    EXPECT_EQ(left_edge("--time 0.5"), 20);
    EXPECT_EQ(left_edge("--animation slide --time 7"), 8);
    EXPECT_EQ(json_of("info slide.gltf --json")["animations"], json::array({"slide"}));
    expect_refusal(1, "render slide.gltf --animation 1 -o new.png", "0 \"slide\"");
    expect_refusal(1, "render slide.gltf --variant red -o new.png", "no variant");
    expect_refusal(2, "render slide.gltf --camera 0 --fov 30 -o new.png", "--fov");
}

TEST_F(Command, AFailureExitsWithOneAndLeavesTheOutputAlone) {
    folder.write("out.png", "precious");
    folder.write("cut.glb", "glTF\2");
    folder.write("model.fbx", "Kaydara FBX Binary");
    fs::create_directory(folder.path() / "folder.png");
    expect_refusal(1, "render absent.glb -o out.png", "absent.glb");
    expect_refusal(1, "render cut.glb -o out.png", "cut.glb");
    expect_refusal(1, "render model.fbx -o out.png", ".obj");
    expect_refusal(1, "render cube.obj --env absent.hdr -o out.png", "absent.hdr");
    expect_refusal(1, "render cube.obj --device 99 -o out.png", "device 99");
    expect_refusal(1, "render cube.obj -o nowhere/out.png", "nowhere");
    expect_refusal(1, "render cube.obj --size 8x8 -o folder.png", "folder.png");
    expect_refusal(1, "info cut.glb --json", "cut.glb");
    EXPECT_THAT(lines_of(folder.path() / "out.png"), ElementsAre("precious"));
}

TEST_F(Command, FramesAndLightsAModelOfAnyScale) {
    const Image unit = picture("cube.obj");
    EXPECT_EQ(unit.size, uvec2(64, 48));
    EXPECT_GT(count_covered(unit), 64 * 48 / 5);
    EXPECT_GT(center_of(unit).g, 0.4F);
    EXPECT_EQ(count_pixels(unit,
                           [](uvec2 at, const vec4& color) {
                               return color.a > 0 && (at.x % 63 == 0 || at.y % 47 == 0);
                           }),
              0);
    for (const double half : {1e-6, 1e7}) {
        folder.write("é scaled.OBJ", cube_obj(half, 8 * half));
        EXPECT_LT(count_different(picture("'é scaled.OBJ'", "é out.PNG"), unit, 0.03F), 10) << half;
    }
}

TEST_F(Command, TheCameraAndSamplingOptionsTakeEffect) {
    // The front face is 2 wide and 4 away, where the picture is 8 high.
    const Image ahead = picture("cube.obj --eye 0,0,5 --target 0,0,0 --fov 90 --samples 1");
    EXPECT_EQ(count_covered(ahead), 12 * 12);
    EXPECT_EQ(count_covered(picture("cube.obj --eye 0,0,5 --target 0,0,9 --samples 1")), 0);
    EXPECT_EQ(count_covered(picture("cube.obj --eye -5,0,0 --fov 90 --samples 1")), 12 * 12);
    EXPECT_EQ(count_partly_covered(picture("cube.obj --samples 1 --aa none")), 0);
    for (const std::string smoothing : {"", "--samples 1 --aa fxaa", "--aa taa"}) {
        EXPECT_GT(count_partly_covered(picture("cube.obj " + smoothing)), 30) << smoothing;
    }
}

TEST_F(Command, BackgroundsAndFormatsGiveExactValues) {
    const auto corner = [&](const std::string& options, const std::string& output = "out.png") {
        return picture("cube.obj --env sky.exr --samples 1 " + options, output).at({0, 0});
    };
    EXPECT_TRUE(is_near(corner("--background transparent"), nothing, 0));
    EXPECT_TRUE(is_near(corner("", "out.jpg"), white));
    EXPECT_TRUE(is_near(corner("--background '#10a0Fe'") * 255.0F, {0x10, 0xA0, 0xFE, 0xFF}));
    EXPECT_TRUE(is_near(corner("--background sky --exposure 1", "out.exr"), {1, 0.5F, 4, 1}));
    // The sky's (0.5, 0.25, 2) through each curve's published formula, then sRGB.
    EXPECT_TRUE(is_near(corner("--background sky --tonemap linear") * 255.0F, {187.5F, 137, 255, 255}, 1));
    EXPECT_TRUE(
        is_near(corner("--background sky --tonemap neutral") * 255.0F, {153.6F, 127.7F, 250.5F, 255}, 1));
    EXPECT_TRUE(
        is_near(corner("--background sky --tonemap aces") * 255.0F, {205.8F, 159.5F, 243.9F, 255}, 1));
}

TEST_F(Command, AnEnvironmentReplacesTheBuiltInLights) {
    save_image(paint({8, 4}, [](uvec2) { return blue; }, PixelFormat::rgba32f), folder.path() / "blue.exr");
    const vec4 mean = average(picture("cube.obj --env blue.exr --samples 1", "out.exr"));
    EXPECT_EQ(mean.r + mean.g, 0);
    EXPECT_GT(mean.b, 0.1F);
}

TEST_F(Command, TheSwitchesForComparisonTakeEffect) {
    const auto triangles = [&](const std::string& options) {
        const json stats = json_of("render --size 64x48 --samples 1 -o out.png --stats " + options);
        return stats.at("triangles_compute").get<int>() + stats.at("triangles_hardware").get<int>();
    };
    const int usual = triangles("");
    const Image showcase = load_image(folder.path() / "out.png");
    EXPECT_GE(triangles("--no-cull"), usual);
    EXPECT_EQ(count_different(load_image(folder.path() / "out.png"), showcase), 0);
    EXPECT_GT(triangles("--no-lod"), usual);
    EXPECT_GT(average(picture("--samples 1 --no-shadows")).g, average(showcase).g);
}

TEST_F(Command, StatsAreOneJsonObject) {
    for (const std::string raster : {"compute", "hardware"}) {
        const json stats = json_of(
            "render cube.obj --size 64x48 -o out.png --stats --repeat 2 --device 0 --raster " + raster);
        EXPECT_THAT(run("devices").out.at(0),
                    AllOf(testing::StartsWith("0"), HasSubstr(stats.at("device").get<std::string>())));
        EXPECT_GT(stats.at("frame_ms").get<double>(), 0);
        EXPECT_GT(stats.at("load_ms").get<double>(), 0);
        EXPECT_GE(stats.at("triangles_" + raster).get<int>(), 6);
        EXPECT_EQ(stats.at(raster == "compute" ? "triangles_hardware" : "triangles_compute").get<int>(), 0);
        EXPECT_GT(stats.at("passes").size(), 3);
    }
}

TEST_F(Command, InfoCountsEachInstanceOfTheDefaultScene) {
    const std::array<float, 9> positions{0, 0, 0, 1, 0, 0, 0, 2, 0};
    folder.write("triangle.bin", {reinterpret_cast<const char*>(positions.data()), sizeof positions});
    folder.write("a \"pair\".gltf", R"({"asset": {"version": "2.0"}, "scene": 1,
        "scenes": [{"nodes": [2]}, {"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, -1]}, {"mesh": 0, "scale": [9, 9, 9]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], "materials": [{}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 2, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "triangle.bin", "byteLength": 36}]})");
    json expected = json::parse(R"({"file": "a \"pair\".gltf", "triangles": 2, "meshes": 1, "materials": 1,
        "textures": 0, "bounds": {"min": [0, 0, -1], "max": [6, 2, 0]}})");
    const json info = json_of("info 'a \"pair\".gltf' --json");
    for (const auto& [key, value] : expected.items()) {
        EXPECT_TRUE(info.at(key) == value) << key << " is " << info.at(key).dump();
    }
    EXPECT_THAT(run("info cube.obj").out, testing::Contains(testing::MatchesRegex("triangles +12")));
}

TEST_F(Command, AMissingMaterialFileIsOnlyAWarning) {
    folder.write("bare.obj", "mtllib lost.mtl\n" + cube_obj(1));
    for (const char* arguments : {"info bare.obj", "render bare.obj --size 16x16 -o out.png"}) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.messages, ElementsAre(AllOf(HasSubstr("warning"), HasSubstr("lost.mtl"))));
    }
}

TEST_F(Command, RunsOnTheCpuWithAnEmptyEnvironmentAtTheDefaultSize) {
    const Outcome outcome = run("render cube.obj --device cpu --samples 1 --no-shadows -o out.png", "env -i");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.messages, ElementsAre());
    const Image image = load_image(folder.path() / "out.png");
    EXPECT_EQ(image.size, uvec2(1024));
    EXPECT_EQ(center_of(image).a, 1);
}

TEST_F(Command, DrawsAndDescribesAMap) {
    save_image(row_of({red, green}), folder.path() / "tiles.png");
    folder.write("map.tmx", R"(<map width="3" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="tiles.png"/></tileset>
        <layer name="ground" width="3" height="1"><data encoding="csv">2,0,1</data></layer></map>)");
    EXPECT_EQ(json_of("render map.tmx -o map.png --stats")["vertices"], 8);
    EXPECT_EQ(load_image(folder.path() / "map.png").bytes, row_of({green, nothing, red}).bytes);
    EXPECT_EQ(center_of(picture("map.tmx --background '#0000FF'")), blue);
    EXPECT_EQ(json_of("info map.tmx --json")["layers"], json::array({"ground"}));
    expect_refusal(1, "render map.tmx -o map.exr", "map.exr");
    folder.write("bad.tmx", "<map>");
    expect_refusal(1, "render bad.tmx -o bad.png", "bad.tmx");
}

} // namespace
} // namespace tessera::test
