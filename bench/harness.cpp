#include "harness.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

namespace tessera::bench {

Bench::Bench(const Options& options, const BenchDesc& desc)
    : renderer({{.force_cpu = options.on_cpu}, desc.anisotropy}),
      target(resources, TargetDesc{desc.size}),
      options_(options) {}

void Bench::need_gpu() const {
    if (on_cpu()) {
        throw Skip("it is for GPUs");
    }
}

FrameFunction Bench::set_stage(const dvec3& eye, const dvec3& center, bool shadows) {
    constexpr vec3 sun_direction{-0.5F, -1, -0.6F};
    scene.lighting = resources.studio_lighting();
    scene.lighting.lights = {{.light = {.casts_shadows = true}, .direction = sun_direction}};
    scene.settings.shadows = shadows;
    const Entity camera = scene.create(Pose::looking_at(eye, center), Camera{});
    return [=, this](int left) {
        const quat turn = glm::angleAxis(0.001F * static_cast<float>(left), vec3(0, 1, 0));
        scene.transform(camera).set_pose(Pose::looking_at(center + dvec3(turn * vec3(eye - center)), center));
        scene.lighting.lights[0].direction = turn * sun_direction;
    };
}

Result Bench::time_drawing(RasterMode& raster, const FrameFunction& frame) {
    Result result = time_frames(frame);
    result.device_mebibytes = static_cast<double>(renderer.device().allocated_bytes()) / (1U << 20U);
    inspect(result, renderer.read(target), options_.picture_file());
    if (options_.rasterisers && raster == RasterMode::automatic) {
        const auto in_mode = [&](RasterMode mode) -> FrameFunction {
            return [&, mode](int left) {
                raster = mode;
                frame(left);
            };
        };
        const std::vector<Result> modes =
            time_in_turns(std::array{in_mode(RasterMode::hardware), in_mode(RasterMode::mixed),
                                     in_mode(RasterMode::compute), in_mode(RasterMode::automatic)});
        result.automatic_over_forced =
            modes[3].milliseconds /
            std::min({modes[0].milliseconds, modes[1].milliseconds, modes[2].milliseconds});
        fmt::print("    hardware {:.3f}, mixed {:.3f}, compute {:.3f}, auto {:.3f}\n", modes[0].milliseconds,
                   modes[1].milliseconds, modes[2].milliseconds, modes[3].milliseconds);
    }
    return result;
}

Result Bench::time_scene(const FrameFunction& change) {
    const FrameFunction prepare = change ? change : [](int) {};
    const Result result = time_drawing(scene.settings.raster, [&](int left) {
        prepare(left);
        scene.draw(target);
    });
    if (options_.passes) {
        FrameStats stats;
        for (int left = 4; left >= 0; --left) { // the least of each pass, as other processes only add time
            prepare(left);
            const FrameStats latest = renderer.measure(target, scene.frame(target.desc().size));
            stats = stats.passes.size() == latest.passes.size() ? stats : latest;
            for (std::size_t pass = 0; pass < stats.passes.size(); ++pass) {
                stats.passes[pass].milliseconds =
                    std::min(stats.passes[pass].milliseconds, latest.passes[pass].milliseconds);
            }
        }
        fmt::print("    {} triangles", stats.triangles_compute + stats.triangles_hardware);
        print_passes(stats.passes, result.milliseconds);
    }
    return result;
}

Result Bench::time_overlapped(const FrameFunction& frame, const std::function<Image()>& read) {
    const int run = on_cpu() ? 2 : 16;
    Result result = time_frames([&](int left) {
        for (int step = run - 1; step >= 0; --step) {
            frame(left * run + step);
        }
        renderer.device().wait_idle();
    });
    result.milliseconds /= run;
    result.cpu_milliseconds /= run;
    inspect(result, read ? read() : renderer.read(target), options_.picture_file());
    return result;
}

Result Bench::result_of(double milliseconds, const Image& picture) const {
    Result result{.milliseconds = milliseconds, .peak_mebibytes = peak_mebibytes()};
    inspect(result, picture, options_.picture_file());
    return result;
}

void Bench::report(const std::string& variant, Result result, const std::string& note) {
    result.variant = variant;
    result.note = note;
    print_result(result);
}

Side bench_side(std::string who, std::function<void(Bench&)> run, const BenchDesc& desc) {
    return {std::move(who), [run = std::move(run), desc](const Options& options) {
                Bench bench(options, desc);
                run(bench);
            }};
}

void print_passes(std::span<const graph::PassTime> passes, double whole_milliseconds) {
    for (const graph::PassTime& pass : passes) {
        if (pass.milliseconds > whole_milliseconds / 50) {
            fmt::print("    {} {:.3f}", pass.name, pass.milliseconds);
        }
    }
    fmt::print("\n");
}

} // namespace tessera::bench
