#include "measure/measure.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>

namespace tessera::bench {
namespace {

double status_mebibytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != field) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes / 1024;
}

double cpu_milliseconds() {
    return 1000 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

} // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Result, who, milliseconds, coverage, cells, cpu_milliseconds,
                                                first_frame, peak_mebibytes, device_mebibytes,
                                                automatic_over_forced, is_one_shot, draws_more, variant, note)

double clock_milliseconds() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

double milliseconds_of(const std::function<void()>& work) {
    const double start = clock_milliseconds();
    work();
    return clock_milliseconds() - start;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

double resident_mebibytes() {
    return status_mebibytes("VmRSS:");
}

double peak_mebibytes() {
    return status_mebibytes("VmHWM:");
}

std::vector<Result> time_in_turns(std::span<const FrameFunction> frames) {
    constexpr int most_rounds = 99;
    constexpr double budget = 600; // milliseconds for each
    const auto round = [&](int left) {
        return milliseconds_of(
            [&] { std::ranges::for_each(frames, [&](const auto& frame) { frame(left); }); });
    };
    round(most_rounds + 1);
    const double first_frame = clock_milliseconds();
    // The second frame can need shaders of its own, and a GPU takes a moment to raise its clocks.
    double latest = round(most_rounds);
    for (const double end = clock_milliseconds() + 200; clock_milliseconds() < end;) {
        latest = round(most_rounds);
    }
    const auto rounds = static_cast<int>(
        std::clamp<double>(budget * static_cast<double>(frames.size()) / latest, 5, most_rounds));

    std::vector<std::vector<double>> times(frames.size());
    std::vector<Result> results(frames.size());
    for (int left = rounds - 1; left >= 0; --left) {
        for (std::size_t index = 0; index < frames.size(); ++index) {
            const double cpu_before = cpu_milliseconds();
            times[index].push_back(milliseconds_of([&] { frames[index](left); }));
            results[index].cpu_milliseconds += (cpu_milliseconds() - cpu_before) / rounds;
        }
    }
    for (std::size_t index = 0; index < frames.size(); ++index) {
        results[index].milliseconds = median(times[index]);
        results[index].first_frame = first_frame;
        results[index].peak_mebibytes = peak_mebibytes();
    }
    return results;
}

Result time_frames(const FrameFunction& frame) {
    return time_in_turns(std::span(&frame, 1)).front();
}

void inspect(Result& result, const Image& picture, const std::filesystem::path& file) {
    constexpr std::uint32_t side = 4;
    const double pixels = static_cast<double>(picture.size.x) * picture.size.y;
    result.coverage = 0;
    result.cells.assign(std::size_t{side} * side, 0);
    const std::byte* texel = picture.bytes.data();
    for (std::uint32_t y = 0; y < picture.size.y; ++y) {
        for (std::uint32_t x = 0; x < picture.size.x; ++x, texel += 4) {
            const auto value = [&](int channel) { return std::to_integer<int>(texel[channel]); };
            result.coverage += value(3) >= 128 ? 1 / pixels : 0;
            result.cells[y * side / picture.size.y * side + x * side / picture.size.x] +=
                (value(0) + value(1) + value(2)) * value(3) * (side * side / (3 * 255 * pixels));
        }
    }
    if (!file.empty()) {
        save_image(picture, file);
    }
}

void print_result(const Result& result) {
    fmt::print("{}\n", nlohmann::json(result).dump());
    std::ignore = std::fflush(stdout);
}

std::optional<Result> parse_result(const std::string& line) {
    const auto json = nlohmann::json::parse(line, nullptr, false);
    return json.is_object() ? std::optional(json.get<Result>()) : std::nullopt;
}

} // namespace tessera::bench
