#include "commands.hpp"
#include "interruption.hpp"
#include "jobs/outputs.hpp"
#include "jobs/runner.hpp"
#include "map.hpp"
#include "timing.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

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

nlohmann::ordered_json measure_model(Renderer& renderer, Stage& stage, const RenderOptions& options) {
    Frame frame = stage.scene.frame(options.size);
    frame.views = {{.viewpoint = stage.viewpoints(options).front(), .background = options.background}};
    return measure(renderer, frame, {options.size, capture_desc(options).color.value_or(PixelFormat::rgba8)},
                   options.repeat);
}

nlohmann::ordered_json measure_map(Renderer& renderer, const RenderOptions& options) {
    MapPicture picture(renderer, load_tile_map(options.input, options.asset_root), options);
    picture.draw(); // the first frame uploads
    const double frame_ms = median_milliseconds(options.repeat, [&] { picture.draw(); });
    const QueueStats& stats = picture.stats();
    return {{"frame_ms", frame_ms},
            {"batches", stats.batches},
            {"draws", stats.draws},
            {"vertices", stats.vertices}};
}

} // namespace

int render(const RenderOptions& options) {
    const Clock::time_point start = Clock::now();
    for (const std::filesystem::path* output : options.outputs.all()) {
        check_folder_of(*output);
    }
    if (options.turntable) {
        defer_interruptions();
    }
    // The notice about the device waits for the files, so that a bad one gives a single message.
    std::string notice;
    gpu::DeviceDesc device = options.device;
    device.log = [&](Severity severity, std::string_view message) {
        severity == Severity::notice ? void(notice = message) : log_to_stderr(severity, message);
    };
    const auto give_notice = [&] {
        if (!notice.empty()) {
            log_to_stderr(Severity::notice, std::exchange(notice, {}));
        }
    };
    Studio studio(device);
    Runner runner(studio, [](const Job& job) { job.error.empty() ? void() : throw Error(job.error); }, false);
    Stage* stage = nullptr;
    if (!is_tile_map(options.input)) {
        stage = runner.prepare(options);
        give_notice();
    }
    const double load_ms = milliseconds_since(start);
    runner.add({.options = options});
    runner.finish();
    give_notice();

    if (options.stats && interruption() == 0) {
        Renderer& renderer = studio.renderer();
        nlohmann::ordered_json stats{{"device", renderer.device().info().name}};
        if (stage != nullptr) {
            stats["load_ms"] = load_ms;
        }
        stats.update(stage != nullptr ? measure_model(renderer, *stage, options)
                                      : measure_map(renderer, options));
        fmt::print("{}\n", stats.dump());
    }
    return interruption();
}

} // namespace tessera::cli
