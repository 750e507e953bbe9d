#include "fixture.hpp"
#include "tessera/draw2d/tile_map.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

/// Takes out what tmxrasterizer 1.8 draws differently: shapes, parallax, blend modes and templates.
void simplify(const fs::path& path) {
    pugi::xml_document document;
    ASSERT_TRUE(document.load_file(path.c_str()));
    for (const pugi::xpath_node& found : document.select_nodes("//object[not(@gid)]")) {
        found.parent().remove_child(found.node());
    }
    for (const pugi::xpath_node& found : document.select_nodes("//@mode | //@parallaxx | //@parallaxy")) {
        found.parent().remove_attribute(found.attribute());
    }
    fs::remove(path); // the copy may be read-only
    document.save_file(path.c_str());
}

/// Pixels that differ by more than 2/255 once premultiplied, as Qt keeps them.
std::size_t count_mismatches(const Image& a, const Image& b) {
    std::size_t count = 0;
    const auto* ours = reinterpret_cast<const std::uint8_t*>(a.bytes.data());
    const auto* theirs = reinterpret_cast<const std::uint8_t*>(b.bytes.data());
    for (const std::uint8_t* end = ours + a.bytes.size(); ours < end; ours += 4, theirs += 4) {
        bool differs = std::abs(ours[3] - theirs[3]) > 2;
        for (int channel = 0; channel < 3; ++channel) {
            differs = differs || std::abs(ours[channel] * ours[3] - theirs[channel] * theirs[3]) > 2 * 255;
        }
        count += differs ? 1 : 0;
    }
    return count;
}

class Maps : public CanvasTest {
protected:
    Maps() {
        // Six tiles in which every texel differs, with transparent corners to show the order of overlaps.
        save_image(paint({48, 40},
                         [&](uvec2 at) {
                             return at.x % 16 + at.y % 20 < 4 ? nothing
                                                              : vec4(vec2(at) / 48.0F, random(0, 1), 1);
                         }),
                   folder.path() / "tiles.png");
    }

    [[nodiscard]] Image draw_whole(const fs::path& path) {
        TileMap map(resources, path);
        map.parallax = false;
        map.position = -map.bounds().position;
        canvas.begin(map.bounds().size);
        map.draw(canvas);
        return finish();
    }

    [[nodiscard]] bool has_tmxrasterizer() const { return run("command -v tmxrasterizer"); }

    void expect_as_tiled_draws(const fs::path& path) {
        const fs::path output = folder.path() / "reference.png";
        ASSERT_TRUE(run(fmt::format("QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing '{}' '{}'",
                                    path.string(), output.string())));
        const Image reference = keep(load_image(output));
        const Image ours = draw_whole(path);
        ASSERT_EQ(ours.size, reference.size) << path;
        EXPECT_LE(count_mismatches(ours, reference), ours.size.x * ours.size.y / 200) << path;
    }

    /// A map of 7x6 cells with random tiles, and with those of `flags` that chance picks.
    fs::path generate(const std::string& name, const std::string& header, Gid flags,
                      const std::string& more = {}) {
        std::string cells;
        for (int index = 0; index < 42; ++index) {
            cells += fmt::format("{}{}", index > 0 ? "," : "",
                                 static_cast<Gid>(random(1, 6.9F)) |
                                     (static_cast<Gid>(random(0, 15.9F)) << 28U & flags));
        }
        return folder.write(
            name + ".tmx",
            fmt::format(R"(<map version="1.8" width="7" height="6" tilewidth="16" tileheight="12" {}>
            <tileset firstgid="1" name="t" tilewidth="16" tileheight="20"><tileoffset x="2" y="-1"/><image source="tiles.png"/>
            <tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="4" duration="300"/></animation></tile></tileset>
            <layer name="cells" width="7" height="6"><data encoding="csv">{}</data></layer>{}</map>)",
                        header, cells, more));
    }

    TemporaryFolder folder;

private:
    [[nodiscard]] bool run(const std::string& command) const {
        // NOLINTNEXTLINE(bugprone-command-processor)
        return std::system(fmt::format("{} >'{}/log' 2>&1", command, folder.path().string()).c_str()) == 0;
    }
};

TEST_F(Maps, TheSamplesMatchTmxrasterizer) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    if (!has_tmxrasterizer()) {
        GTEST_SKIP() << "Tiled's tmxrasterizer is not installed";
    }
    std::vector<fs::path> maps;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sample_assets() / "tiled")) {
        const fs::path copy = folder.path() / entry.path().lexically_relative(sample_assets());
        entry.is_directory() ? fs::create_directories(copy) : fs::copy_file(entry, copy);
        if (copy.extension() == ".tmx") {
            simplify(maps.emplace_back(copy));
        }
    }
    ASSERT_FALSE(maps.empty());
    for (const fs::path& map : maps) {
        expect_as_tiled_draws(map);
    }
    const fs::path level = sample_assets() / "tiled/platformer/map";
    EXPECT_EQ(count_mismatches(draw_whole(level / "map1.json"), draw_whole(level / "map1.tmx")), 0);
}

TEST_F(Maps, GeneratedOnesMatchTmxrasterizerInEveryOrientation) {
    if (!has_tmxrasterizer()) {
        GTEST_SKIP() << "Tiled's tmxrasterizer is not installed";
    }
    constexpr Gid mirrors = gid_flip_x | gid_flip_y;
    const std::string more =
        R"(<group offsetx="5" offsety="-3" opacity="0.5" tintcolor="#ff8040"><objectgroup>
        <object gid="2" x="20" y="50" width="32" height="40"/><object gid="2147483651" x="30" y="20" width="16" height="20" rotation="90"/>
        </objectgroup></group>)";
    for (const std::string order : {"right-down", "right-up", "left-down", "left-up"}) {
        expect_as_tiled_draws(generate(order,
                                       fmt::format(R"(orientation="orthogonal" renderorder="{}")", order),
                                       mirrors | gid_flip_diagonal, more));
    }
    expect_as_tiled_draws(
        generate("isometric", R"(orientation="isometric")", mirrors | gid_flip_diagonal, more));
    for (const std::string axis : {"x", "y"}) {
        for (const std::string index : {"odd", "even"}) {
            const std::string stagger = fmt::format(R"( staggeraxis="{}" staggerindex="{}")", axis, index);
            expect_as_tiled_draws(generate("staggered", R"(orientation="staggered")" + stagger,
                                           mirrors | gid_flip_diagonal, more));
            expect_as_tiled_draws(
                generate("hexagonal", R"(orientation="hexagonal" hexsidelength="6")" + stagger, mirrors));
        }
    }
    expect_as_tiled_draws(
        generate("turned", R"(orientation="hexagonal" hexsidelength="6" staggeraxis="y" staggerindex="odd")",
                 ~gid_number));
}

TEST_F(Maps, AnyPartLooksAsItDoesInTheWhole) {
    for (const std::string orientation : {"orthogonal", "isometric", "staggered", "hexagonal"}) {
        const fs::path path =
            generate(orientation, fmt::format(R"(orientation="{}" hexsidelength="4")", orientation),
                     gid_flip_diagonal);
        const Image all = draw_whole(path);
        TileMap map(resources, path);
        map.position = {-50, -25};
        canvas.begin(uvec2(8));
        map.draw(canvas);
        EXPECT_TRUE(shows(finish(), [&](uvec2 at) { return all.at(at + uvec2(50, 25)); })) << orientation;
    }
}

TEST_F(Maps, IslandsFarApartAreDrawnInOrderWithoutSearchingTheSea) {
    for (const std::string header : {R"(renderorder="left-up")", R"(orientation="isometric")",
                                     R"(orientation="staggered" staggeraxis="x")"}) {
        TileMapData data = load_tile_map(generate("islands", header, 0));
        const auto draw = [&] {
            TileMap map(resources, data);
            map.draw(canvas);
            return finish();
        };
        const Image expected = draw();
        // A tile that reaches this far makes every cell one that may show.
        data.tilesets.push_back({.first_gid = 100, .offset = vec2(1e8), .tiles = {{0, {}}}});
        data.layers[0].cells.set(ivec2(4'000'000), 1);
        EXPECT_GT(area_of(expected), 1000);
        EXPECT_EQ(count_different(draw(), expected), 0) << header;
    }
}

TEST_F(Maps, OnlyVisibleCellsAreDrawnAndTilesAnimateAndLayersLag) {
    TileMap map(resources, generate("plain", "", 0));
    MapLayer& layer = *map.data.layer("cells");
    const auto draw_with = [&](Gid gid, vec2 center) {
        for (int index = 0; index < 300 * 300; ++index) {
            layer.cells.set({index % 300, index / 300}, gid);
        }
        map.draw(canvas, {center});
        return finish();
    };
    const Image fifth = draw_with(5, vec2(1000));
    EXPECT_LT(compositor.stats().vertices, 4 * 50);
    EXPECT_GT(count_different(draw_with(1, vec2(1000)), fifth), 1000);
    map.update(0.55F);
    EXPECT_EQ(count_different(draw_with(1, vec2(1000)), fifth), 0);
    layer.parallax = vec2(0.5F);
    EXPECT_EQ(count_different(draw_with(5, vec2(2000)), fifth), 0);
}

} // namespace
} // namespace tessera::test
