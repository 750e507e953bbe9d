#include "commands.hpp"
#include "map.hpp"
#include "showcase.hpp"
#include "staging.hpp"
#include "timing.hpp"

#include "tessera/render/loading.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera::cli {
namespace {

/// Times whole frames, waiting for the GPU after each, then takes one more with timers and counters on.
nlohmann::ordered_json measure(Renderer& renderer, Frame frame, const TargetDesc& desc,
                               std::uint32_t repeat) {
    frame.settings.samples = frame.settings.samples.value_or(samples_in_a_still);
    Target target(renderer.resources(), desc);
    const auto draw = [&] { renderer.draw(target, frame); };
    draw(); // the target's first frame allocates
    const double frame_ms = median_milliseconds(repeat, draw);

    std::ignore = renderer.measure(target, frame); // compiles the shaders that count
    const FrameStats stats = renderer.measure(target, frame);
    nlohmann::ordered_json result{{"frame_ms", frame_ms},
                                  {"samples", *frame.settings.samples},
                                  {"triangles_compute", stats.triangles_compute},
                                  {"triangles_hardware", stats.triangles_hardware}};
    for (const graph::PassTime& pass : stats.passes) {
        result["passes"][pass.name] = to_microsecond(pass.milliseconds);
    }
    return result;
}

/// Finds out before the work is done, not after.
void check_folder_of(const std::filesystem::path& output) {
    if (std::error_code ignored;
        output.has_parent_path() && !std::filesystem::is_directory(output.parent_path(), ignored)) {
        throw Error(fmt::format("{}: cannot write: there is no folder {}", output.string(),
                                output.parent_path().string()));
    }
}

} // namespace

void render(const RenderOptions& options) {
    const Clock::time_point start = Clock::now();
    check_folder_of(options.output);
    if (is_tile_map(options.input)) {
        render_map(options);
        return;
    }

    // Files are read while the device starts.
    std::optional<Loading<Model>> model;
    std::optional<Loading<Environment>> environment;
    if (!options.input.empty()) {
        // --stats is about the frames of a program that keeps drawing.
        const std::uint32_t frames =
            options.stats ? UINT32_MAX : options.settings.samples.value_or(samples_in_a_still) + 1;
        model.emplace(options.input,
                      LoadOptions{.automatic_lods = options.settings.lod, .expected_frames = frames});
    }
    if (!options.environment.empty()) {
        environment.emplace(options.environment);
    }
    // The notice about the device waits for the files, so that a bad one gives a single message.
    std::string notice;
    gpu::DeviceDesc device = options.device;
    device.log = [&](Severity severity, std::string_view message) {
        severity == Severity::notice ? void(notice = message) : log_to_stderr(severity, message);
    };
    Renderer renderer({.device = device});
    Resources& resources = renderer.resources();

    Scene scene(renderer);
    scene.settings = options.settings;
    scene.lighting =
        environment ? Lighting{.environment = environment->wait(resources)} : resources.studio_lighting();
    const Viewpoint viewpoint =
        model ? stage_model(scene, scene.add(model->wait(resources), {}, options.scene), options)
              : choose_viewpoint(options, build_showcase(scene, resources));
    if (!notice.empty()) {
        log_to_stderr(Severity::notice, notice);
    }
    const double load_ms = milliseconds_since(start);

    Frame frame = scene.frame(options.size);
    frame.views = {{.viewpoint = viewpoint, .background = options.background}};
    const TargetDesc desc{options.size, image_file_type(options.output) == ImageFileType::exr
                                            ? PixelFormat::rgba32f
                                            : PixelFormat::rgba8};
    save_image(renderer.render(frame, desc), options.output);

    if (options.stats) {
        nlohmann::ordered_json stats{{"device", renderer.device().info().name}, {"load_ms", load_ms}};
        stats.update(measure(renderer, frame, desc, options.repeat));
        fmt::print("{}\n", stats.dump());
    }
}

} // namespace tessera::cli
