// Plays `tessera sandbox`, and looks into the worlds that it saves.

#include "fixtures.hpp"
#include "tessera/voxel/world.hpp"

#include <sstream>

namespace tessera::test {
namespace {

using testing::HasSubstr;

constexpr const char* sandbox = "tessera sandbox --world a.world --size 160x120 --distance 40 --device cpu";

voxel::WorldDesc saved_in(const TemporaryFolder& folder) {
    voxel::WorldDesc desc{.file = folder.path() / "a.world"};
    desc.generator = voxel::make_landscape(desc.blocks);
    return desc;
}

/// A platform of stone, high above the landscape, whose top is at y = 300.
void build_platform(const TemporaryFolder& folder) {
    voxel::World world(saved_in(folder));
    world.fill({{-8, 298, -8}, {8, 300, 8}}, world.blocks().id("stone"));
}

class Sandbox : public Viewer {
protected:
    Sandbox() { build_platform(folder); }

    Image play(const std::string& script, const std::string& more) const {
        folder.write("script.txt", script);
        EXPECT_EQ(run(fmt::format("{} --headless --input script.txt --screenshot shot.png {} 2>err", sandbox,
                                  more)),
                  0);
        EXPECT_EQ(text("err"), "");
        return picture("shot.png");
    }
    [[nodiscard]] std::string block_at(ivec3 position) const {
        const voxel::World world(saved_in(folder));
        return world.blocks()[world.get(position)].name;
    }

    std::string looking_down = "--eye 0.5,304,0.5 --target 0.5,0,0.5";
};

TEST_F(Sandbox, PlacesBreaksAndPicksBlocksAndSavesThem) {
    const vec4 bricks = play("0 tap digit6\n0 tap mouse_right", looking_down + " --no-hud").at({74, 52});
    EXPECT_GT(bricks.r, 1.1 * bricks.b) << "the edit shows in its own frame";
    EXPECT_EQ(block_at({0, 300, 0}), "bricks");
    // It starts where it was left. The second block takes the first one's kind.
    play("0 tap mouse_middle\n1 tap mouse_left\n2 tap mouse_left\n3 tap mouse_right\n4 tap mouse_right\n5 "
         "tap z",
         "--frames 6");
    EXPECT_EQ(block_at({0, 299, 0}), "bricks");
    EXPECT_EQ(block_at({0, 300, 0}), "air");
}

TEST_F(Sandbox, FallsToTheGroundAndWalksUpToAWall) {
    {
        voxel::World world(saved_in(folder));
        world.fill({{-8, 300, -2}, {8, 303, -1}}, world.blocks().id("glass"));
    }
    play("0 tap f\n0 down w", "--eye 0.5,302,0.5 --target 0.5,302,-9 --frames 30 --hour 6");
    dvec3 eye(0);
    std::istringstream(voxel::World(saved_in(folder)).property("sandbox").value()) >> eye.x >> eye.y >> eye.z;
    EXPECT_LT(glm::distance(eye, dvec3(0.5, 301.62, -0.7)), 1e-6);
}

TEST_F(Sandbox, DrawsTheSkyOfTheHourTheSameEachTime) {
    const std::string view = "--eye 0,310,0 --target 0,330,-20 --no-hud --hour ";
    const Image noon = play("", view + "12");
    EXPECT_GT(average(noon).b, 0.8);
    EXPECT_LT(average(play("", view + "0")).b, 0.4);
    EXPECT_EQ(count_different(noon, play("", view + "12")), 0);
}

TEST_F(Sandbox, SaysWhatIsWrong) {
    const auto refuses = [&](int status, const std::string& arguments, const char* cause) {
        EXPECT_EQ(run(fmt::format("{} {} 2>err", sandbox, arguments)), status);
        EXPECT_THAT(text("err"), HasSubstr(cause));
    };
    refuses(1, "", "--headless");
    refuses(2, "--seed -1", "--seed");
    refuses(2, "--eye 1,2,3 --target 1,2,3", "differ");
    refuses(1, "--headless --seed 7", "a.world: this world has seed 0, not 7");
    const voxel::World open(saved_in(folder));
    refuses(1, "--headless", "a.world: this world is open in another process");
}

TEST_F(Window, PlaysTheSandbox) {
    build_platform(folder);
    start(std::string(sandbox) + " --eye 0.5,304,0.5 --target 0.5,0,0.5");
    const auto shows_lamp = [&] { return display->grab({160, 120}).at({74, 54}).r > 0.9F; };
    ASSERT_TRUE(eventually([&] { return xdotool("search --name fps >id") == 0; }));
    EXPECT_FALSE(shows_lamp());
    xdotool("mousemove 80 60 key 9 click 1");
    EXPECT_TRUE(
        eventually([&] { return xdotool("sleep 0.5") == 0 && (shows_lamp() || xdotool("click 3") != 0); }));
    xdotool("key Escape sleep 0.5");
    quit();
    const voxel::World world(saved_in(folder));
    EXPECT_EQ(world.get({0, 300, 0}), world.blocks().id("lamp"));
}

} // namespace
} // namespace tessera::test
