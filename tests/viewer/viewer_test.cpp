// Runs `tessera view` as a user would, under the validation layers, which also report what is never freed.

#include "fixtures.hpp"

namespace tessera::test {
namespace {

using testing::HasSubstr;

constexpr uvec2 size{320, 240};

int count_outline(const Image& image) {
    return count_pixels(image, [](uvec2, const vec4& color) { return color.b > 0.7F && color.r < 0.35F; });
}

TEST_F(Viewer, WithNoDisplayPointsToRender) {
    EXPECT_EQ(run("tessera view 2>err"), 1);
    EXPECT_THAT(text("err"), HasSubstr("tessera render"));
}

TEST_F(Viewer, ShowsWhatRenderDraws) {
    ASSERT_EQ(
        run(R"(tessera render "it's a gem.obj" --size 320x240 --samples 3 --device cpu --background '#102030' -o still.png)"),
        0);
    EXPECT_LE(count_different(headless("", "--background '#102030'"), picture("still.png"), 0.005F), 10);
}

TEST_F(Viewer, SavesThePictureAndGivesItsCommand) {
    headless("0 move 9 9\n1 down mouse_left\n1 move 50 30\n1 up mouse_left\n2 wheel 2\n3 tap digit1\n4 tap "
             "s\n4 tap c");
    ASSERT_EQ(run(text("out")), 0) << text("out");
    EXPECT_LE(count_different(picture("it's a gem-1.png"), picture("out.png"), 0.005F), 10);
}

TEST_F(Viewer, ABadFileShowsItsErrorAndLeavesTheModel) {
    folder.write("bad.glb", "glTF");
    const Image before = headless("");
    const Image after = headless("1 drop bad.glb");
    EXPECT_THAT(text("err"), HasSubstr("bad.glb"));
    EXPECT_GT(count_different(before, after), 1000);
    EXPECT_EQ(before.at({160, 160}), after.at({160, 160}));
    EXPECT_EQ(run("tessera view bad.glb --headless 2>err"), 1);
}

TEST_F(Viewer, ADroppedModelReplacesTheShowcase) {
    const Image opened = headless("");
    gem = "--size 320x240 --samples 3 --device cpu --no-panels";
    EXPECT_EQ(count_different(headless("1 drop it's a gem.obj"), opened), 0);
}

TEST_F(Viewer, ShowsPansAndTakesDroppedMaps) {
    save_image(row_of({red, green}), folder.path() / "tiles.png");
    folder.write("map.tmx", R"(<map width="2" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="tiles.png"/></tileset>
        <layer width="2" height="1"><data encoding="csv">1,2</data></layer></map>)");
    const Image model = headless("");
    EXPECT_EQ(headless("1 drop map.tmx").at({180, 120}), green);
    folder.write("bad.tmx", "<map");
    EXPECT_EQ(headless("1 drop bad.tmx").at({160, 160}), model.at({160, 160}));
    EXPECT_THAT(text("err"), HasSubstr("bad.tmx"));

    gem = "map.tmx --size 320x240 --samples 3 --device cpu --no-panels";
    EXPECT_EQ(count_different(headless("1 drop it's a gem.obj"), model), 0);
    EXPECT_EQ(headless("").at({180, 120}), green);
    EXPECT_EQ(headless("0 move 9 9\n1 down mouse_left\n2 move 50 9").at({180, 120}), red);
}

TEST_F(Viewer, ThePanelsEditTheSelection) {
    gem = R"("it's a gem.obj" --size 800x700 --samples 1 --device cpu)";
    const std::string select = "1 move 240 350\n2 tap mouse_left\n";
    EXPECT_GT(count_outline(headless(select)), 300);
    const auto middle = [](const Image& image) { return image.at({240, 350}); };
    const vec4 lit = middle(headless(select));
    EXPECT_NE(middle(headless(select + "4 move 670 560\n5 tap mouse_left")), lit); // the metallic slider
    const Image hidden = headless(select + "4 move 503 451\n5 tap mouse_left");
    EXPECT_EQ(middle(hidden), hidden.at({5, 350}));
    for (const char* tab : {"570", "635"}) {
        EXPECT_GT(count_different(headless(fmt::format("1 move {} 20\n2 tap mouse_left", tab)), headless("")),
                  1000);
    }
}

TEST_F(Window, ShowsTheHeadlessPictureAndOrbits) {
    open(gem);
    EXPECT_TRUE(comes_to_show(headless("")));
    xdotool("mousemove 100 100 sleep 0.2 mousedown 1 mousemove 140 120 mouseup 1");
    const Image turned = headless("0 move 100 100\n1 down mouse_left\n1 move 140 120\n1 up mouse_left");
    EXPECT_GT(count_different(turned, headless("")), 1000);
    EXPECT_TRUE(comes_to_show(turned));
    EXPECT_TRUE(eventually([&] { return xdotool("search --name idle >id") == 0; }));
    quit();
}

TEST_F(Window, PicksAndOutlines) {
    open(gem);
    const Image plain = headless("");
    EXPECT_EQ(count_outline(plain), 0);
    EXPECT_TRUE(comes_to_show(plain));
    xdotool("mousemove 160 120 click 1");
    EXPECT_TRUE(eventually([&] { return count_outline(display->grab(size)) > 200; }));
    xdotool("mousemove 5 5 click 1");
    EXPECT_TRUE(comes_to_show(plain));
    quit();
}

TEST_F(Window, SurvivesResizesAndBeingHidden) {
    open(gem);
    const Image expected = headless("");
    EXPECT_TRUE(comes_to_show(expected));
    std::string resizes;
    for (int step = 0; step < 200; ++step) {
        resizes +=
            fmt::format("windowsize {} {} {} sleep 0.02 ", id, 1 + step * 37 % 400, 1 + step * 53 % 300);
    }
    xdotool(resizes + fmt::format("windowsize {} 320 240", id));
    EXPECT_TRUE(comes_to_show(expected));

    xdotool(fmt::format("windowunmap --sync {} sleep 0.5", id));
    EXPECT_GT(count_different(display->grab(size), expected), 1000);
    xdotool(fmt::format("windowmap --sync {0} windowmove {0} 0 0", id));
    EXPECT_TRUE(comes_to_show(expected));

    xdotool(fmt::format("windowfocus --sync {} key F11 sleep 0.5 key F11", id));
    quit();
}

TEST_F(Window, LockingTheCursorCausesNoJump) {
    ASSERT_EQ(run("example_fly_through --headless --frames 3 --screenshot before.png"), 0);
    const Image before = picture("before.png");
    const Image corner = paint({700, 500}, [&](uvec2 pixel) { return before.at(pixel); });
    start("example_fly_through --screenshot after.png");
    EXPECT_TRUE(comes_to_show(corner));
    xdotool("mousemove 700 500 sleep 0.5 mousedown 3 sleep 1 mouseup 3 sleep 0.5 mousemove 600 400 "
            "sleep 0.5 mousedown 3 sleep 1 mouseup 3 sleep 1 key Escape");
    ASSERT_EQ(viewer->wait(), 0);
    EXPECT_EQ(count_different(picture("after.png"), before), 0);
    EXPECT_THAT(text("view.err"), Not(HasSubstr("validation")));
}

TEST_F(Window, TakesFramesAndAScreenshot) {
    ASSERT_EQ(
        run(fmt::format("DISPLAY={} tessera view {} --frames 2 --no-vsync --screenshot window.png 2>view.err",
                        display->name(), gem)),
        0);
    EXPECT_EQ(text("view.err"), "");
    EXPECT_EQ(count_different(picture("window.png"), headless("")), 0);
}

TEST_F(Window, ClosesDuringALoad) {
    constexpr int side = 700;
    std::string terrain;
    for (int vertex = 0; vertex < side * side; ++vertex) {
        terrain += fmt::format("v {} {} {}\n", vertex % side, vertex * 7 % 5, vertex / side);
        if (vertex > side && vertex % side > 0) {
            terrain += fmt::format("f -1 -{} -{} -2\n", side + 1, side + 2);
        }
    }
    folder.write("terrain.obj", terrain);
    open("terrain.obj --device cpu --size 320x240 --stats");
    quit();
    EXPECT_EQ(text("view.out"), "") << "the load had finished";
}

} // namespace
} // namespace tessera::test
