#include "arguments.hpp"

#include "commands.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

namespace tessera::cli {
namespace {

using Text = const std::string&;

/// An option whose value goes to `apply`. An Error from that is wrong usage.
CLI::Option* add_value(CLI::App& command, Text name, Text placeholder, Text help,
                       const std::function<void(Text)>& apply) {
    const auto checked = [=](Text text) {
        try {
            apply(text);
        } catch (const Error& error) {
            throw CLI::ValidationError(name.substr(name.rfind("--")), error.what());
        }
    };
    return command.add_option_function<std::string>(name, checked, help)->type_name(placeholder);
}

/// `names` lists the enumerators in their order.
template <typename Enum>
void add_choice(CLI::App& command, Text name, Text names, Text help, Enum& value) {
    add_value(command, name, names, help,
              [&value, names](Text text) { value = static_cast<Enum>(parse_choice(text, names)); });
}

void add_view_options(CLI::App& command, RenderOptions& options) {
    add_value(command, "--size", "WxH", "Pixels (1024x1024)",
              [&](Text text) { options.size = parse_size(text); });
    add_value(command, "--eye", "X,Y,Z", "Where the camera is (the model is framed)",
              [&](Text text) { options.eye = parse_point(text); });
    add_value(command, "--target", "X,Y,Z", "What it looks at (the model's centre)",
              [&](Text text) { options.target = parse_point(text); });
    add_value(command, "--fov", "DEGREES", "Vertical field of view (45)", [&](Text text) {
        options.projection.fov_degrees = static_cast<float>(parse_number(text, 0.001, 179));
    });
    add_value(command, "--env", "FILE", "An equirectangular .hdr or .exr, in place of the built-in lights",
              [&](Text text) { options.environment = text; });
    add_value(command, "--background", "transparent|sky|#RRGGBB", "(transparent, or white for JPEG)",
              [&](Text text) { options.background = parse_background(text); });
}

void add_model_options(CLI::App& command, RenderOptions& options) {
    CLI::Option* file =
        command.add_option("FILE", options.input, "A .gltf, .glb or .obj file (a built-in showcase)")
            ->type_name("");
    const auto add_part = [&](Text name, Text help, std::optional<std::string>& choice) {
        return add_value(command, name, "NAME|INDEX", help, [&choice](Text text) { choice = text; })
            ->needs(file);
    };
    add_part("--scene", "One of the file's scenes (the one that it names)", options.scene);
    add_part("--camera", "One of the file's cameras", options.camera)->excludes("--eye", "--target", "--fov");
    add_part("--variant", "One of the file's sets of materials", options.variant);
    add_part("--animation", "One of the file's animations (none, or with --time the first)",
             options.animation);
    add_value(command, "--time", "SECONDS", "The moment in the animation (0)",
              [&](Text text) { options.time = static_cast<float>(parse_number(text, -1e9, 1e9)); });
}

void add_quality_options(CLI::App& command, RenderSettings& settings) {
    add_choice(command, "--tonemap", "neutral|aces|linear", "(neutral)", settings.tone_map);
    add_value(command, "--exposure", "EV", "Stops brighter or darker (0)",
              [&](Text text) { settings.exposure = static_cast<float>(parse_number(text, -64, 64)); });
    add_value(command, "--samples", "N", "Jittered frames to average (8)",
              [&](Text text) { settings.samples = parse_count(text, 1, max_samples); });
    add_choice(command, "--aa", "none|fxaa|taa", "Real-time anti-aliasing (none)", settings.anti_aliasing);
    add_choice(command, "--raster", "auto|compute|hardware", "Which rasteriser draws (auto)",
               settings.raster);
    add_value(command, "--occlusion", "METRES",
              "How far surfaces shade each other from the environment; 0 is off (by the model's size)",
              [&](Text text) {
                  settings.ambient_occlusion_radius = static_cast<float>(parse_number(text, 0, 1e30));
              });
    command.add_flag_callback(
        "--no-lod", [&] { settings.lod = false; }, "Draw every triangle, however small");
    command.add_flag_callback(
        "--no-cull", [&] { settings.culling = false; }, "Skip frustum, cone and occlusion culling");
    command.add_flag_callback("--no-shadows", [&] { settings.shadows = false; }, "Let no light cast shadows");
}

void add_render_command(CLI::App& app, RenderOptions& options) {
    CLI::App& command = *app.add_subcommand("render", "Draw a model to an image file");
    add_value(command, "-o,--output", "OUT.png|.jpg|.exr", "The picture; EXR is linear and not tone-mapped",
              [&](Text text) {
                  std::ignore = image_file_type(text);
                  options.output = text;
              })
        ->required();
    add_view_options(command, options);
    add_model_options(command, options);
    add_quality_options(command, options.settings);
    add_value(command, "--device", "cpu|INDEX", "(the best GPU, or else the CPU)",
              [&](Text text) { options.device = parse_device(text); });
    command.add_flag("--stats", options.stats, "Print times and counts as JSON");
    add_value(command, "--repeat", "N", "Frames to time for --stats (1)",
              [&](Text text) { options.repeat = parse_count(text, 1, 1'000'000); });
    command.callback([&] {
        if (options.eye && options.eye == options.target) {
            throw CLI::ValidationError("--eye and --target must be different points");
        }
        render(options);
    });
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
    CLI::App& info_command = *app.add_subcommand("info", "Describe a model file; needs no GPU");
    info_command.add_option("FILE", input, "A .gltf, .glb or .obj file")->type_name("")->required();
    info_command.add_flag("--json", as_json, "Print JSON");
    info_command.callback([&] { info(input, as_json); });

    app.add_subcommand("devices", "List the devices that Vulkan offers")->callback(devices);

    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A command (render, info or devices)");
        }
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        log_to_stderr(Severity::error, std::string(error.what()) + "; see --help");
        return 2;
    }
    return 0;
}

} // namespace tessera::cli
