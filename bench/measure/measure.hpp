#pragma once

#include "tessera/assets/image.hpp"

#include <functional>
#include <optional>
#include <string>

/// What every program in a comparison measures, and how it tells the suite: a line of JSON on stdout.
namespace tessera::bench {

inline constexpr uvec2 picture_size{1920, 1080};

struct Result {
    std::string who;
    double milliseconds = 0;
    double coverage = 0; ///< the share of the picture that was drawn on
    /// The mean of each cell of a coarse grid, from 0 to 255. Programs that shade differently give none.
    std::vector<double> cells;
    double cpu_milliseconds = 0; ///< of all threads; like the members below, 0 if it was not measured
    double first_frame = 0;      ///< clock_milliseconds() when the first picture was done
    double peak_mebibytes = 0;
    double device_mebibytes = 0;
    double automatic_over_forced = 0; ///< the time with RasterMode::automatic over the best forced mode's
    bool is_one_shot = false;         ///< `milliseconds` is a whole process
    bool draws_more = false;          ///< than the other sides can, so it gets no ratio
    std::string variant;              ///< another side's is set beside those of Tessera's that begin with it
    std::string note;
};

/// The same in every process of a machine.
[[nodiscard]] double clock_milliseconds();
[[nodiscard]] double milliseconds_of(const std::function<void()>& work);
[[nodiscard]] double median(std::vector<double> values);
[[nodiscard]] double resident_mebibytes();
[[nodiscard]] double peak_mebibytes();

using FrameFunction = std::function<void(int)>;

/// The median times of each `frame(n)`, after some calls to warm up. `n` counts down to 0. They take turns,
/// so that a drift in the machine's speed touches all alike, and slow ones get fewer calls.
[[nodiscard]] std::vector<Result> time_in_turns(std::span<const FrameFunction> frames);
[[nodiscard]] Result time_frames(const FrameFunction& frame);

/// Fills in what the picture shows, and saves it if there is a `file`.
void inspect(Result& result, const Image& picture, const std::filesystem::path& file = {});

void print_result(const Result& result);
/// None if the line is something else.
[[nodiscard]] std::optional<Result> parse_result(const std::string& line);

} // namespace tessera::bench
