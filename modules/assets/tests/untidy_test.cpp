#include "fixtures.hpp"
#include "tessera/assets/sheet.hpp"
#include "tessera/assets/tile_map.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <locale>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

enum class Habit : std::uint8_t { tidy, windows, windows_in_german };

struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
};

/// Saves each file as its habit would, in which case it has a BOM, CRLF, tabs and a name in capitals.
class Untidy : public testing::TestWithParam<Habit> {
protected:
    void SetUp() override {
        if (GetParam() != Habit::windows_in_german) {
            return;
        }
        const std::string command =
            fmt::format("localedef -i de_DE -f ISO-8859-1 '{}/comma'", folder.path().string());
        if (std::system(command.c_str()) != 0) { // NOLINT(bugprone-command-processor)
            GTEST_SKIP() << "the sources of locales are not installed";
        }
        setenv("LOCPATH", folder.path().c_str(), 1);
        std::locale::global(std::locale(std::locale::classic(), new Comma)); // by name, glibc leaks
        ASSERT_NE(std::setlocale(LC_ALL, "comma"), nullptr);
        ASSERT_EQ(std::strtod("0,5", nullptr), 0.5);
    }

    void TearDown() override {
        std::locale::global(std::locale::classic());
        unsetenv("LOCPATH");
    }

    fs::path save(const std::string& extension, std::string_view text) const {
        const bool tidy = GetParam() == Habit::tidy;
        std::string saved = tidy ? "" : "\xEF\xBB\xBF";
        for (const char letter : text) {
            saved += tidy || letter != '\n' ? std::string(1, !tidy && letter == ' ' ? '\t' : letter) : "\r\n";
        }
        std::string name = "a." + extension;
        std::ranges::transform(name, name.begin(), [&](char letter) {
            return tidy ? letter : std::toupper(letter, std::locale::classic());
        });
        folder.write(fs::path("café au lait") / (tidy ? "té/é.png" : "Té/é.PNG"), png_of({vec4(1), vec4(1)}));
        return folder.write(fs::path("café au lait") / name, saved);
    }

    TemporaryFolder folder;
};

TEST_P(Untidy, FilesOfEveryKindGiveTheSameValues) {
    save("mtl", "newmtl m\nd 0.25\nmap_Kd -s 1.5 1 té\\é.png\n");
    const ModelData obj =
        load_model(save("obj", "mtllib a.mtl\nusemtl m\nv 0.5 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    EXPECT_EQ(obj.meshes.at(0).primitives.at(0).geometry.positions.at(0).x, 0.5F);
    EXPECT_EQ(obj.materials.at(0).base_color.a, 0.25F);
    EXPECT_EQ(obj.materials.at(0).base_color_map.sampling.scale.x, 1.5F);
    EXPECT_EQ(obj.textures.at(0).image.size.x, 2);

    const ModelData gltf =
        load_model(save("gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"scale": [0.5, 1, 1]}],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "té/%C3%A9.png"}]})"));
    EXPECT_EQ(gltf.nodes.at(0).scale.x, 0.5F);
    EXPECT_EQ(gltf.textures.at(0).image.size.x, 2);

    for (const fs::path& path : {save("tmx", R"(<map tilewidth="1" tileheight="1">
            <layer opacity="0.5" width="2" height="1"><data encoding="csv">
            1, 1000
            </data></layer><imagelayer><image source="té\é.png"/></imagelayer></map>)"),
                                 save("tmj", R"({"tilewidth": 1, "tileheight": 1, "layers": [
            {"type": "tilelayer", "opacity": 0.5, "width": 2, "height": 1, "data": [1, 1000]},
            {"type": "imagelayer", "image": "té\\é.png"}]})")}) {
        ASSERT_TRUE(is_tile_map(path));
        const TileMapData map = load_tile_map(path);
        EXPECT_EQ(map.layers.at(0).opacity, 0.5F);
        EXPECT_EQ(map.layers.at(0).cells.at({1, 0}), 1000);
        EXPECT_EQ(map.images.at(0).size.x, 2);
    }

    for (const fs::path& path : {save("plist", R"(<plist><dict><key>frames</key><dict><key>f</key><dict>
            <key>width</key><real>1</real> <key>height</key><real>1</real> <key>offsetX</key><real>0.5</real></dict></dict>
            <key>metadata</key><dict><key>textureFileName</key><string>té/é.png</string></dict></dict></plist>)"),
                                 save("json", R"({"meta": {"image": "té/é.png"}, "frames": {"f": {
            "frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "spriteSourceSize": {"x": 0.5, "y": 0}}}})")}) {
        EXPECT_EQ(load_sheet(path).frames.at(0).offset.x, 0.5F) << path;
    }
}

INSTANTIATE_TEST_SUITE_P(Habits, Untidy,
                         testing::Values(Habit::tidy, Habit::windows, Habit::windows_in_german));

} // namespace
} // namespace tessera::test
