#pragma once

#include "display.hpp"
#include "support/pictures.hpp"

#include <fmt/format.h>

#include <optional>

namespace tessera::test {

class Viewer : public testing::Test {
protected:
    Viewer() {
        folder.write("it's a gem.obj",
                     "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
                     "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n");
    }

    [[nodiscard]] std::string shell(const std::string& command) const {
        return fmt::format(
            "cd '{}' && export PATH='{}':\"$PATH\" TESSERA_VALIDATION=1 && unset DISPLAY WAYLAND_DISPLAY "
            "XDG_RUNTIME_DIR && {}",
            folder.path().string(), TESSERA_FOLDER, command);
    }
    int run(const std::string& command) const { return Process(shell(command)).wait(); }
    [[nodiscard]] std::string text(const char* file) const { return read_text(folder.path() / file); }
    [[nodiscard]] Image picture(const char* file) const { return load_image(folder.path() / file); }

    /// The last frame of a run with no window.
    Image headless(const std::string& script, const std::string& more = "") const {
        folder.write("script.txt", script);
        EXPECT_EQ(run(fmt::format("tessera view {} --headless --frames 9 --input script.txt --screenshot "
                                  "shot.png {} >out 2>err",
                                  gem, more)),
                  0)
            << text("err");
        EXPECT_THAT(text("err"), Not(testing::HasSubstr("validation")));
        return picture("shot.png");
    }

    TemporaryFolder folder;
    std::string gem = R"("it's a gem.obj" --size 320x240 --samples 3 --device cpu --no-panels)";
};

/// With a real window, and real events.
class Window : public Viewer {
protected:
    void SetUp() override {
        if (!Display::is_installed()) {
            GTEST_SKIP() << "Xvfb and xdotool are not installed";
        }
        display.emplace();
    }

    void open(const std::string& arguments) { start("tessera view " + arguments); }

    void start(const std::string& command) {
        viewer.emplace(
            shell(fmt::format("DISPLAY={} exec {} >view.out 2>view.err", display->name(), command)));
        ASSERT_TRUE(eventually([&] { return xdotool("search --onlyvisible --name . >id") == 0; }))
            << text("view.err");
        id = std::to_string(std::stoul(text("id")));
        xdotool(fmt::format("windowmove --sync {0} 0 0 mousemove 5 5 windowfocus --sync {0}", id));
    }

    int xdotool(const std::string& arguments) const {
        return run(fmt::format("DISPLAY={} xdotool {}", display->name(), arguments));
    }

    [[nodiscard]] bool comes_to_show(const Image& expected) const {
        return eventually([&] { return count_different(display->grab(expected.size), expected) == 0; });
    }

    void quit() {
        xdotool(fmt::format("windowfocus --sync {} key q", id));
        EXPECT_EQ(viewer->wait(), 0);
        EXPECT_EQ(text("view.err"), "");
    }

    std::optional<Display> display;
    std::optional<Process> viewer;
    std::string id;
};

} // namespace tessera::test
