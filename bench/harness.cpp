#include "harness.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

namespace tessera::bench {
namespace {

constexpr int warm_up_frames = 5;

} // namespace

double milliseconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double resident_mebibytes() {
    std::ifstream pages("/proc/self/statm");
    double size = 0;
    double resident = 0;
    pages >> size >> resident;
    return resident * getpagesize() / (1U << 20U);
}

void print_passes(std::span<const graph::PassTime> passes, double whole_milliseconds) {
    for (const graph::PassTime& pass : passes) {
        if (pass.milliseconds > whole_milliseconds / 50) {
            fmt::print("    {} {:.3f}", pass.name, pass.milliseconds);
        }
    }
    fmt::print("\n");
}

Bench::Bench(const Options& options, std::string name, float anisotropy)
    : renderer({options.device, anisotropy}), options_(options), name_(std::move(name)) {}

std::filesystem::path Bench::asset(const std::filesystem::path& name) const {
    if (!std::filesystem::exists(options_.assets / name)) {
        throw Skip(fmt::format("TESSERA_SAMPLE_ASSETS has no {}", name.string()));
    }
    return options_.assets / name;
}

void Bench::need_gpu() const {
    if (on_cpu()) {
        throw Skip("it is for GPUs");
    }
}

double Bench::time(const std::function<void(int)>& frame) const {
    // A GPU lowers its clocks while a scene is being built, and takes a moment to raise them.
    for (double spent = 0; spent < 500 && !on_cpu();) {
        spent += milliseconds_of([&] { frame(frame_count() + warm_up_frames); });
    }
    std::vector<double> times;
    for (int left = frame_count() + warm_up_frames - 1; left >= 0; --left) {
        times.push_back(milliseconds_of([&] { frame(left); }));
    }
    std::sort(times.begin() + warm_up_frames, times.end());
    return times[warm_up_frames + frame_count() / 2];
}

Result Bench::time_scene(const std::function<void(int)>& change) {
    const double milliseconds = time([&](int left) {
        if (change) {
            change(left);
        }
        scene.draw(target);
    });
    Result result = result_of("Tessera", milliseconds, renderer.read(target));
    if (options_.passes) {
        FrameStats stats;
        for (const int left : {1, 0}) {
            if (change) {
                change(left);
            }
            stats = renderer.measure(target, scene.frame(picture_size));
        }
        fmt::print("    {} triangles", stats.triangles_compute + stats.triangles_hardware);
        print_passes(stats.passes, milliseconds);
    }
    return result;
}

Result Bench::time_overlapped(const std::function<void(int)>& frame) {
    const auto run = [&](int first, int last) {
        for (int left = first; left >= last; --left) {
            frame(left);
        }
        renderer.device().wait_idle();
    };
    run(frame_count() + 2 * warm_up_frames, frame_count());
    const double total = milliseconds_of([&] { run(frame_count() - 1, 0); });
    return result_of("Tessera", total / frame_count(), renderer.read(target));
}

Result Bench::result_of(std::string who, double milliseconds, const Image& picture) const {
    if (!options_.pictures.empty()) {
        save_image(picture, options_.pictures / fmt::format("{}-{}.png", name_, who));
    }
    std::size_t covered = 0;
    for (std::size_t alpha = 3; alpha < picture.bytes.size(); alpha += 4) {
        covered += picture.bytes[alpha] >= std::byte{128} ? 1 : 0;
    }
    return {std::move(who), milliseconds, static_cast<double>(covered) / picture.size.x / picture.size.y};
}

Pipe run_command(const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): it starts only the benchmark's own programs
    Pipe output(popen((command + " 2>/dev/null").c_str(), "r"), pclose);
    if (!output) {
        throw Error("cannot run " + command);
    }
    return output;
}

std::optional<std::string> Bench::filament_command() const {
    if (options_.filament.empty()) {
        return std::nullopt;
    }
    return fmt::format("'{}' {}", options_.filament.string(), on_cpu() ? "--device cpu" : "");
}

std::optional<Result> Bench::run_filament(const std::string& arguments) const {
    if (!filament_command()) {
        return std::nullopt;
    }
    const Pipe output =
        run_command(fmt::format("{} {} --frames {}", *filament_command(), arguments, frame_count()));
    std::array<char, 1024> line{};
    while (std::fgets(line.data(), line.size(), output.get()) != nullptr) {
        if (const auto json = nlohmann::json::parse(line.data(), nullptr, false); json.is_object()) {
            return Result{"Filament", json.at("frame_ms"), json.at("coverage")};
        }
    }
    return std::nullopt;
}

void Bench::report(const std::string& variant, const Result& ours, const std::optional<Result>& other,
                   const std::string& note) const {
    if (ours.coverage == 0 || (other && std::abs(other->coverage / ours.coverage - 1) > 0.05)) {
        throw Error(fmt::format("{} {}: the pictures cover {:.3f} and {:.3f}, so they are not of one scene",
                                name_, variant, ours.coverage, other ? other->coverage : 0));
    }
    const std::string comparison =
        other ? fmt::format("{:<9} {:8.2f} | {:5.1f}x", other->who, other->milliseconds,
                            other->milliseconds / ours.milliseconds)
              : fmt::format("{:18} | {:6}", "", "");
    fmt::print("| {:<52} | {:8.3f} | {} | {}\n", name_ + (variant.empty() ? "" : ", ") + variant,
               ours.milliseconds, comparison, note);
    std::ignore = std::fflush(stdout);
}

} // namespace tessera::bench
