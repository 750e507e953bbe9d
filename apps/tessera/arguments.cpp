#include "arguments.hpp"

#include "options.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace tessera::cli {
namespace {

using Text = const std::string&;

void add_render_command(CLI::App& app, RenderOptions& options) {
    CLI::App& command = *app.add_subcommand("render", "Draw a model or a map to an image file");
    add_value(command, "-o,--output", "OUT.png|.jpg|.exr", "The picture; EXR is linear and not tone-mapped",
              [&](Text text) {
                  std::ignore = image_file_type(text);
                  options.output = text;
              })
        ->required();
    add_picture_options(command, options);
    command.add_flag("--stats", options.stats, "Print times and counts as JSON");
    add_value(command, "--repeat", "N", "Frames to time for --stats (1)",
              [&](Text text) { options.repeat = parse_count(text, 1, 1'000'000); });
    command.callback([&] { render(options); });
}

/// The viewer is a program of its own, so that the other commands start without loading window libraries.
[[noreturn]] void become_viewer(char** arguments) {
    const std::filesystem::path viewer =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("tessera-view");
    execv(viewer.c_str(), arguments);
    throw Error("cannot start " + viewer.string() + ": " + std::generic_category().message(errno));
}

} // namespace

int run(int argc, char** argv) {
    CLI::App app("Tessera draws 3D models, with or without a GPU.", "tessera");
    app.set_version_flag("--version", "tessera " TESSERA_VERSION);
    app.require_subcommand(0, 1);

    RenderOptions render_options;
    add_render_command(app, render_options);

    std::filesystem::path input;
    bool as_json = false;
    CLI::App& info_command = *app.add_subcommand("info", "Describe a model or a map; needs no GPU");
    info_command.add_option("FILE", input, "A .gltf, .glb or .obj model, or a Tiled map")
        ->type_name("")
        ->required();
    info_command.add_flag("--json", as_json, "Print JSON");
    info_command.callback([&] { info(input, as_json); });

    app.add_subcommand("devices", "List the devices that Vulkan offers")->callback(devices);

    app.add_subcommand("view", "Open a model in a window");
    if (argc > 1 && std::string_view(argv[1]) == "view") {
        become_viewer(argv + 1);
    }

    app.callback([&] {
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A command (render, view, info or devices)");
        }
    });
    return parse_and_run(app, argc, argv);
}

} // namespace tessera::cli
