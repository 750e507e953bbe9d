#include "support/support.hpp"
#include "tessera/assets/tile_map.hpp"

namespace tessera::test {
namespace {

class Tiled : public testing::Test {
protected:
    Tiled() {
        save_image(Image::blank({32, 16}), folder.path() / "Tüles 1.png");
        folder.write("set.tsx",
                     R"(<tileset name="set" tilewidth="16" tileheight="16"><image source="tüles 1.PNG"/>
            <tile id="1" class="coin"><properties><property name="worth" type="int" value="5"/></properties></tile></tileset>)");
        folder.write(
            "coin.tx",
            R"(<template><tileset firstgid="1" source=".\set.tsx"/><object name="coin" gid="2"/></template>)");
    }

    [[nodiscard]] auto loading(const std::string& body) const {
        return [path = folder.write("bad.tmx", R"(<map width="2" height="1" tilewidth="8" tileheight="8">)" +
                                                   body + "</map>")] { std::ignore = load_tile_map(path); };
    }

    TemporaryFolder folder;
};

TEST_F(Tiled, BothSyntaxesGiveTheSameMap) {
    const auto tmx = folder.write("a.TMX", "\xEF\xBB\xBF"
                                           R"(<map infinite="1" tilewidth="16" tileheight="16">
        <properties><property name="title">a &lt;b&gt;</property><property name="dark" type="bool" value="true"/>
        <property name="wind" type="class"><properties><property name="x" type="float" value="1.5"/></properties></property></properties>
        <tileset firstgid="10" source="set.tsx"/>
        <group name="g"><layer name="ground" mode="multiply"><data encoding="csv"><chunk x="-16" y="32" width="2" height="1">10,)"
                                           "\r\n"
                                           R"(2147483659</chunk></data></layer></group>
        <objectgroup name="things"><object id="2" template="coin.tx" y="9"/><object id="3"><polygon points="0,0 4,-2.5"/></object></objectgroup></map>)");
    const auto json =
        folder.write("a.tmj", R"({"type": "map", "infinite": true, "tilewidth": 16, "tileheight": 16,
        "properties": [{"name": "title", "value": "a <b>"}, {"name": "dark", "type": "bool", "value": true},
                       {"name": "wind", "type": "class", "value": {"x": 1.5}}],
        "tilesets": [{"firstgid": 10, "source": "set.tsx"}],
        "layers": [{"type": "group", "name": "g", "layers": [{"type": "tilelayer", "name": "ground", "mode": "multiply",
                    "chunks": [{"x": -16, "y": 32, "width": 2, "height": 1, "data": [10, 2147483659]}]}]},
                   {"type": "objectgroup", "name": "things", "objects": [{"id": 2, "template": "coin.tx", "y": 9},
                    {"id": 3, "polygon": [{"x": 0, "y": 0}, {"x": 4, "y": -2.5}]}]}]})");
    for (const auto& path : {tmx, json}) {
        ASSERT_TRUE(is_tile_map(path));
        TileMapData map = load_tile_map(path);
        EXPECT_EQ(map.properties, (Properties{{"title", "a <b>"}, {"dark", true}, {"wind.x", 1.5}}));
        EXPECT_EQ(map.layer("ground")->cells.at({-15, 32}), 11 | gid_flip_x);
        EXPECT_EQ(map.layer("ground")->blend_mode, "multiply");
        EXPECT_EQ(map.bounds().min, vec2(-256, 512));
        const std::vector<MapObject>& things = map.layer("things")->objects;
        EXPECT_EQ(things.at(0).points.at(1), vec2(4, -2.5F));
        EXPECT_EQ(things.at(1).gid, 11);
        EXPECT_EQ(things.at(1).size, vec2(16));
        EXPECT_EQ(things.at(1).type, "coin");
        EXPECT_EQ(things.at(1).properties.at("worth"), Property(std::int64_t{5}));
    }
}

TEST_F(Tiled, BadFilesAreRefusedWithTheirNameAndTheCause) {
    const auto layer = [](const std::string& data) {
        return R"(<layer name="L" width="2" height="1">)" + data + "</layer>";
    };
    EXPECT_THAT(loading("\n<layer>"), throws_error("bad.tmx", "line 2"));
    EXPECT_THAT(loading(layer(R"(<data encoding="csv">1</data>)")),
                throws_error("bad.tmx", "'L'", "1 cells, not 2"));
    EXPECT_THAT(loading(layer(R"(<data encoding="csv">1,x</data>)")), throws_error("'x'"));
    EXPECT_THAT(loading(layer(R"(<data encoding="base64" compression="zstd">AAAA</data>)")),
                throws_error("damaged"));
    EXPECT_THAT(loading(R"(<layer width="99999" height="99999"><data encoding="csv">1</data></layer>)"),
                throws_error("more than"));
    EXPECT_THAT(loading(R"(<tileset source="gone.tsx"/>)"), throws_error("bad.tmx", "gone.tsx"));
    EXPECT_THAT(loading(R"(<tileset source="coin.tx"/>)"), throws_error("coin.tx", "not a Tiled tileset"));
    EXPECT_THAT(loading(R"(<group opacity="much"/>)"), throws_error("opacity is 'much'"));
    EXPECT_THAT([&] { std::ignore = load_tile_map(folder.write("a.json", "{}")); },
                throws_error("a.json", "not a Tiled map"));
}

} // namespace
} // namespace tessera::test
