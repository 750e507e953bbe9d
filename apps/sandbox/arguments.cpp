#include "arguments.hpp"

#include "game.hpp"
#include "interruption.hpp"
#include "options.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

namespace tessera::cli {
namespace {

using Text = const std::string&;

std::uint64_t parse_seed(Text text) {
    std::uint64_t seed = 0;
    const char* end = text.data() + text.size();
    if (const auto result = std::from_chars(text.data(), end, seed);
        result.ec != std::errc() || result.ptr != end) {
        throw Error("expected a whole number from 0 to 2^64 - 1");
    }
    return seed;
}

dvec3 parse_place(std::string_view text) {
    const dvec3 point = parse_point(text);
    if (glm::length(point) > voxel::world_box.max.x) {
        throw Error("the world ends 1,000,000,000 blocks from its origin");
    }
    return point;
}

void add_game_options(CLI::App& command, sandbox::Options& options) {
    add_value(command, "--world", "FILE", "Where edits are saved; created if it does not exist (none)",
              [&](Text text) { options.world = text; });
    add_value(command, "--seed", "N", "For a new world (0)",
              [&](Text text) { options.seed = parse_seed(text); });
    add_value(command, "--distance", "BLOCKS", "How far you see (4096, or 512 for a window on a CPU)",
              [&](Text text) { options.distance = parse_number(text, 16, max_view_distance); });
    add_value(command, "--eye", "X,Y,Z", "Start here, flying; the sea is at y = 0",
              [&](Text text) { options.eye = parse_place(text); });
    add_value(command, "--target", "X,Y,Z", "Start looking at this point",
              [&](Text text) { options.target = parse_place(text); });
    add_value(command, "--hour", "H", "The time of day, from 0 to 24 (8.5)",
              [&](Text text) { options.hour = parse_number(text, 0, 24); });
    command.add_flag("--no-hud", options.hides_hud, "Start without the hotbar and crosshair; F1 shows them");
}

} // namespace

int run(int argc, char** argv) {
    CLI::App command("Walk, fly and build in an endless voxel world", "tessera sandbox");
    sandbox::Options options;
    AppDesc desc{.title = "Tessera sandbox", .hot_reload = false};
    std::optional<uvec2> size;
    add_game_options(command, options);
    add_value(command, "--size", "WxH", "Of the window (1280x720, or 640x360 for a window on a CPU)",
              [&](Text text) { size = parse_size(text); });
    add_device_option(command, desc.renderer.device);
    add_app_options(command, desc);
    command.callback([&] {
        check_usage([&] {
            if (options.eye && options.eye == options.target) {
                throw Error("--eye and --target must differ");
            }
        });
        const auto is_gpu = [](const gpu::DeviceInfo& device) {
            return device.kind != gpu::DeviceKind::cpu && device.missing.empty();
        };
        const bool has_room =
            size || desc.headless ||
            (!desc.renderer.device.force_cpu && std::ranges::any_of(gpu::list_devices(), is_gpu));
        desc.size = size.value_or(has_room ? desc.size : desc.size / 2U);
        try {
            App app(std::move(desc));
            defer_interruptions(); // so that Ctrl-C saves the last edits too
            app.add_system(Stage::input, [&] {
                if (interruption() != 0) {
                    app.quit();
                }
            });
            sandbox::Game(app, options).play();
        } catch (const NoDisplay&) {
            throw Error(
                "there is no display to open a window on; --headless --screenshot OUT.png needs none");
        }
    });
    const int usage = parse_and_run(command, argc, argv);
    return usage != 0 ? usage : interruption();
}

} // namespace tessera::cli
