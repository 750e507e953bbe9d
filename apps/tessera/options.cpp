#include "options.hpp"

#include "values.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tessera::cli {
namespace {

using Text = const std::string&;

/// `names` lists the enumerators in their order.
template <typename Enum>
void add_choice(CLI::App& command, Text name, Text names, Text help, Enum& value) {
    add_value(command, name, names, help,
              [&value, names](Text text) { value = static_cast<Enum>(parse_choice(text, names)); });
}

void add_view_options(CLI::App& command, RenderOptions& options) {
    add_value(command, "--size", "WxH", fmt::format("Pixels ({}x{})", options.size.x, options.size.y),
              [&](Text text) {
                  options.size = parse_size(text);
                  options.size_is_given = true;
              });
    add_value(command, "--eye", "X,Y,Z", "Where the camera is (the model is framed)",
              [&](Text text) { options.eye = parse_point(text); });
    add_value(command, "--target", "X,Y,Z", "What it looks at (the model's centre)",
              [&](Text text) { options.target = parse_point(text); });
    add_value(command, "--fov", "DEGREES", "Vertical field of view (45)", [&](Text text) {
        options.projection.fov_degrees = static_cast<float>(parse_number(text, 0.001, 179));
    });
    add_value(command, "--env", "FILE", "An equirectangular .hdr or .exr, in place of the built-in lights",
              [&](Text text) { options.environment = text; });
    add_value(command, "--background", "transparent|sky|#RRGGBB",
              options.background.color.a == 0 ? "(transparent, or white for JPEG)" : "(dark grey)",
              [&](Text text) { options.background = parse_background(text); });
}

void add_model_options(CLI::App& command, RenderOptions& options) {
    CLI::Option* file = command
                            .add_option("FILE", options.input,
                                        "A .gltf, .glb or .obj model, or a Tiled map (a built-in showcase)")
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
    add_choice(command, "--tonemap", tone_map_names, "(neutral)", settings.tone_map);
    add_value(command, "--exposure", "EV", "Stops brighter or darker (0)",
              [&](Text text) { settings.exposure = static_cast<float>(parse_number(text, -64, 64)); });
    add_value(command, "--samples", "N", "Jittered frames to average (8)",
              [&](Text text) { settings.samples = parse_count(text, 1, max_samples); });
    add_choice(command, "--aa", anti_aliasing_names, "Real-time anti-aliasing (none)",
               settings.anti_aliasing);
    add_choice(command, "--raster", raster_names, "Which rasteriser draws (auto)", settings.raster);
    add_choice(command, "--debug", debug_view_names, "Show this in place of the lit surfaces (none)",
               settings.debug_view);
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

} // namespace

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

void add_picture_options(CLI::App& command, RenderOptions& options) {
    add_view_options(command, options);
    add_model_options(command, options);
    add_quality_options(command, options.settings);
    add_value(command, "--device", "cpu|INDEX", "(the best GPU, or else the CPU)",
              [&](Text text) { options.device = parse_device(text); });
    command.parse_complete_callback([&] {
        if (options.eye && options.eye == options.target) {
            throw CLI::ValidationError("--eye and --target must be different points");
        }
    });
}

int parse_and_run(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        log_to_stderr(Severity::error, std::string(error.what()) + "; see --help");
        return 2;
    }
    return 0;
}

} // namespace tessera::cli
