#include "fixture.hpp"

#include "keys.hpp"
#include "tessera/assets/shapes.hpp"

namespace tessera::test {
namespace {

using testing::ElementsAre;

void add_ball(App& app) {
    app.scene().create({}, MeshRenderer{app.resources().create_geometry({.mesh = shapes::sphere()})});
}

TEST_F(Application, RunsStagesInOrderAndFixedStepsByTheClock) {
    AppDesc desc = headless(3);
    desc.frame_step = 0.03;
    desc.fixed_step = 0.02;
    App app(desc);
    std::string order;
    for (const Stage stage : {Stage::render, Stage::post_update, Stage::update, Stage::fixed_update,
                              Stage::pre_update, Stage::input}) {
        app.add_system(stage, [&, stage] {
            order += "ipfuor"[static_cast<int>(stage)];
            EXPECT_EQ(app.time().delta, stage == Stage::fixed_update ? 0.02 : 0.03);
        });
    }
    app.run();
    EXPECT_EQ(order, "ipfuoripffuoripfuor");
    EXPECT_EQ(app.time().frame, 3);
    EXPECT_NEAR(app.time().elapsed, 0.09, 1e-9);
    EXPECT_NEAR(app.time().fixed_fraction, 0.5, 1e-9);
}

TEST_F(Application, WaitsForStreamedContentInARepeatableRun) {
    App app(headless(1));
    app.scene().create({{0, 0, 3}}, Camera{});
    app.scene().create({}, Streamer{[&](std::span<const dvec3>, bool must_be_complete) {
                           if (must_be_complete) {
                               add_ball(app);
                           }
                       }});
    app.run();
    const Image picture = app.screenshot();
    EXPECT_NE(picture.at({48, 32}), picture.at({0, 0}));
}

TEST_F(Application, GivesInputAsStateAndAsSignals) {
    App app(headless(
        3, "\xEF\xBB\xBF# comment\r\n0 down w\r\n0 move 10 20\r\n\r\n1 tap pad_a\n1 move 13 16\n1 wheel -2\n"
           "1 text né\r\n1 axis left_y 0.5\n2 up w\n"));
    std::vector<Input> frames;
    app.add_system(Stage::update, [&] { frames.push_back(app.input()); });
    std::vector<Key> keys;
    app.events()
        .sink<KeyEvent>()
        .connect<+[](std::vector<Key>& seen, const KeyEvent& event) { seen.push_back(event.key); }>(keys);
    app.run();

    EXPECT_THAT(keys, ElementsAre(Key::w, Key::pad_a, Key::pad_a, Key::w));
    EXPECT_TRUE(frames[0].was_pressed(Key::w));
    EXPECT_EQ(frames[0].axis(Key::w, Key::s), -1);
    EXPECT_EQ(frames[0].mouse_delta(), vec2(0));
    EXPECT_TRUE(frames[1].is_down(Key::w) && !frames[1].was_pressed(Key::w));
    EXPECT_TRUE(frames[1].was_pressed(Key::pad_a) && frames[1].was_released(Key::pad_a));
    EXPECT_EQ(frames[1].mouse_delta(), vec2(3, -4));
    EXPECT_EQ(frames[1].wheel().y, -2);
    EXPECT_TRUE(frames[1].text() == U"né");
    EXPECT_TRUE(frames[2].was_released(Key::w) && frames[2].text().empty());
    EXPECT_EQ(frames[2].axis(Axis::left_y), 0.5F);
}

TEST_F(Application, NamesTheLineOfABadScript) {
    EXPECT_THAT([&] { std::ignore = headless(1, "0 tap a\n1 tap nothing"); },
                throws_error("script.txt:2", "nothing"));
    EXPECT_THAT([&] { std::ignore = headless(1, "3 tap a\n1 tap a"); }, throws_error(":2", "in order"));
    EXPECT_THAT([&] { std::ignore = headless(1, "0 move 1"); }, throws_error(":1", "x and y"));
}

TEST_F(Application, NamesKeysAsImGuiDoes) {
    const App app(headless(1));
    for (const auto& [ours, theirs] : {std::pair("z", "Z"),
                                       {"digit9", "9"},
                                       {"f12", "F12"},
                                       {"del", "Delete"},
                                       {"end", "End"},
                                       {"slash", "Slash"},
                                       {"right_bracket", "RightBracket"},
                                       {"right_super", "RightSuper"},
                                       {"keypad_enter", "KeypadEnter"}}) {
        EXPECT_STREQ(ImGui::GetKeyName(app::to_imgui(app::key_named(ours).value())), theirs);
    }
    EXPECT_EQ(app::key_named("pad_left"), Key::pad_left);
}

TEST_F(Application, ImGuiIsDrawnAndTakesOnlyTheClicksOnIt) {
    App app(headless(9, "2 move 20 20\n3 tap mouse_left\n6 move 80 50\n7 tap mouse_left\n"));
    int ui_clicks = 0;
    std::vector<vec2> game_clicks;
    app.add_system(Stage::update, [&] {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize({48, 48});
        ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration);
        ui_clicks += ImGui::InvisibleButton("button", {24, 24}) ? 1 : 0;
        ImGui::GetWindowDrawList()->AddRectFilled({10, 10}, {30, 30}, IM_COL32(200, 100, 50, 255));
        ImGui::End();
        if (app.input().was_pressed(Key::mouse_left) || app.input().was_released(Key::mouse_left)) {
            game_clicks.push_back(app.input().mouse_position());
        }
    });
    app.run();
    EXPECT_EQ(ui_clicks, 1);
    EXPECT_THAT(game_clicks, ElementsAre(vec2(80, 50)));
    EXPECT_TRUE(is_near(app.screenshot().at({20, 20}), vec4(200, 100, 50, 255) / 255.0F, 1e-4F));
}

TEST_F(Application, OrbitsAndZoomsAboutThePivot) {
    App app(headless(
        3, "0 move 10 10\n1 down mouse_left\n1 move 26 10\n1 up mouse_left\n1 move 90 60\n2 wheel 1"));
    OrbitCamera orbit(app);
    orbit.place(Viewpoint::looking_at({1, 2, 7}, {1, 2, 3}), {1, 2, 3});
    app.add_system(Stage::update, [&] { orbit.update(); });
    app.run();
    // A quarter of the height is one radian, and dragging to the right takes the camera to the left.
    const vec3 expected = vec3(1, 2, 3) + vec3(-std::sin(1.0F), 0, std::cos(1.0F)) * 4.0F * 0.88F;
    EXPECT_TRUE(is_near(vec3(app.scene().transform(orbit.entity()).pose().position), expected, 1e-4F));
}

TEST_F(Application, FliesAtItsSpeedInAnyDirection) {
    App app(headless(6, "0 down w\n0 down d"));
    FlyCamera flyer(app);
    flyer.speed = 10;
    app.add_system(Stage::update, [&] { flyer.update(); });
    app.run();
    EXPECT_TRUE(is_near(vec3(app.scene().transform(flyer.entity()).pose().position),
                        glm::normalize(vec3(1, 0, -1)), 1e-4F));
}

TEST_F(Application, RefinesToTheStillAndThenRests) {
    AppDesc desc = headless(samples_in_a_still + 2);
    desc.redraw = Redraw::on_request;
    App app(desc);
    add_ball(app);
    int samples = 0;
    OrbitCamera orbit(app);
    orbit.camera().background.color = blue;
    orbit.camera().add_passes = [&](ViewImages&) { ++samples; };
    app.run();
    EXPECT_FALSE(app.is_refining());
    const int drawn = samples;
    const Image shown = app.screenshot();
    EXPECT_EQ(samples, drawn);
    EXPECT_EQ(count_different(shown, app.scene().render({desc.size})), 0);
}

TEST_F(Application, PicksInsideTheMargins) {
    App app(headless(1));
    add_ball(app);
    app.set_margins({.left = 48, .top = 16});
    app.run();
    EXPECT_TRUE(app.pick({72, 40}));
    EXPECT_FALSE(app.pick({24, 24}));
    EXPECT_NE(app.screenshot().at({72, 40}), app.screenshot().at({24, 24}));
}

TEST_F(Application, TheCanvasStartsAfreshEachFrameAndLiesAroundTheScene) {
    App app(headless(3));
    add_ball(app);
    app.add_system(Stage::render, [&] {
        Canvas& canvas = app.canvas();
        canvas.rectangle({{48, 10 * app.time().frame}, {4, 4}}, {255, 0, 0});
        canvas.state.global_z = -1;
        canvas.rectangle(canvas.visible_area(), {0, 255, 0});
    });
    app.run();
    const Image picture = app.screenshot();
    EXPECT_EQ(count_pixels(picture, [](uvec2, const vec4& color) { return color == red; }), 16);
    EXPECT_EQ(picture.at({49, 21}), red);
    EXPECT_EQ(picture.at({0, 0}), green);
    EXPECT_NE(center_of(picture), green);
}

} // namespace
} // namespace tessera::test
