#include "arguments.hpp"

#include "commands.hpp"
#include "jobs/outputs.hpp"
#include "options.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace tessera::cli {
namespace {

using Text = const std::string&;

void add_render_command(CLI::App& app, RenderOptions& options, int& status) {
    CLI::App& command = *app.add_subcommand("render", "Draw a model or a map to an image file");
    add_options(command, output_options(options));
    add_picture_options(command, options);
    add_options(command, file_options(options));
    command.add_flag("--stats", options.stats, "Print times and counts as JSON");
    add_value(command, "--repeat", "N", "Frames to time for --stats (1)",
              [&](Text text) { options.repeat = parse_count(text, 1, 1'000'000); });
    command.callback([&] {
        check_usage([&] { check_outputs(options, "--"); });
        status = render(options);
    });
}

void add_batch_command(CLI::App& app, BatchOptions& options, int& status) {
    CLI::App& command = *app.add_subcommand("batch", "Run a file of jobs, or make thumbnails of a folder");
    command
        .add_option("JOBS|FOLDER", options.source,
                    "A JSON object to a line, with render's options as keys; - is standard input")
        ->type_name("")
        ->required();
    command.add_option("-o,--output", options.folder, "Where a FOLDER's thumbnails and index.html go")
        ->type_name("FOLDER");
    command.add_flag("--resume", options.resume, "Skip jobs whose files are already there");
    add_value(command, "--shard", "I/N", "Do only part I of N; count from 0 or from 1",
              [&](Text text) { options.shard = parse_shard(text); });
    add_device_option(command, options.defaults.device);
    add_options(command, picture_options(options.defaults));
    add_options(command, file_options(options.defaults));
    command.footer("The options from --size on are defaults for every job. Thumbnails are 256x256.");
    command.callback([&] {
        check_usage([&] {
            RenderOptions sample = options.defaults;
            sample.input = options.source;
            check_combination(sample, "--");
        });
        if (std::filesystem::exists(options.source) &&
            std::filesystem::is_directory(options.source) == options.folder.empty()) {
            throw CLI::ValidationError(options.folder.empty()
                                           ? "a folder's thumbnails need --output FOLDER"
                                           : "--output is for a folder; jobs name their own files");
        }
        status = batch(options);
    });
}

/// Commands that open a window are programs of their own, so that the others start without window libraries.
[[noreturn]] void become_program(char** arguments) {
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe")
                                              .replace_filename("tessera-" + std::string(arguments[0]));
    execv(program.c_str(), arguments);
    throw Error("cannot start " + program.string() + ": " + std::generic_category().message(errno));
}

} // namespace

int run(int argc, char** argv) {
    CLI::App app("Tessera draws 3D models, with or without a GPU.", "tessera");
    app.set_version_flag("--version", "tessera " TESSERA_VERSION);
    app.require_subcommand(0, 1);

    int status = 0;
    RenderOptions render_options;
    add_render_command(app, render_options, status);
    BatchOptions batch_options;
    add_batch_command(app, batch_options, status);

    std::filesystem::path input;
    bool as_json = false;
    CLI::App& info_command = *app.add_subcommand("info", "Describe a model or a map; needs no GPU");
    info_command.add_option("FILE", input, drawable_files)->type_name("")->required();
    info_command.add_flag("--json", as_json, "Print JSON");
    info_command.callback([&] { info(input, as_json); });

    app.add_subcommand("devices", "List the devices that Vulkan offers")->callback(devices);

    app.add_subcommand("view", "Open a model or a map in a window");
    app.add_subcommand("sandbox", "Walk, fly and build in an endless voxel world");
    if (argc > 1 && (std::string_view(argv[1]) == "view" || std::string_view(argv[1]) == "sandbox")) {
        become_program(argv + 1);
    }

    app.callback([&] {
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A command (render, batch, view, sandbox, info or devices)");
        }
    });
    const int usage = parse_and_run(app, argc, argv);
    return usage != 0 ? usage : status;
}

} // namespace tessera::cli
