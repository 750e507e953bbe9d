#pragma once

#include "measure/measure.hpp"

namespace tessera::bench {

struct Options {
    std::vector<std::string> arguments; ///< as they were given, after the program's name
    bool on_cpu = false;
    bool passes = false;            ///< prints the time of each pass
    bool rasterisers = false;       ///< also times the forced raster modes
    std::vector<std::string> only;  ///< runs just the cases whose names hold one of these
    std::vector<std::string> sides; ///< and just these sides of them
    std::filesystem::path filament; ///< the peer's program, if it is built
    std::filesystem::path assets;
    std::filesystem::path report;   ///< a folder for the table and the chart
    std::filesystem::path pictures; ///< a folder for what each side drew, if wanted
    std::filesystem::path scenes;   ///< a folder that keeps generated files from run to run, if wanted
    std::filesystem::path scratch;  ///< a folder in memory, emptied after each case

    /// Set in the process that runs one side of a case.
    std::string case_name;
    std::string who;
    std::filesystem::path first_picture; ///< the baseline only draws once, and saves that here

    /// The path of a sample file. Throws Skip if it is not there.
    [[nodiscard]] std::filesystem::path asset(const std::filesystem::path& name) const;
    [[nodiscard]] std::filesystem::path helmet() const {
        return asset("gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb");
    }
    /// Where this side's picture goes; empty if it is not wanted.
    [[nodiscard]] std::filesystem::path picture_file(const std::string& variant = {}) const;
};

/// A side cannot run here, for the reason given.
struct Skip : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One contestant, or "file", which writes their input. It gets a process of its own, so that its start-up
/// and its memory are its own.
struct Side {
    std::string who;
    /// Prints its results. A peer that is a program of its own has `command` instead.
    std::function<void(const Options&)> run;
    std::function<std::vector<std::string>(const Options&)> command;
};

inline constexpr const char* ours = "Tessera"; ///< how the names of the sides that get rows begin

struct Case {
    std::string name;
    std::vector<Side> sides;
    bool on_request = false; ///< it takes minutes, so only --only runs it
    double tolerance = 0.05; ///< how much the sides' pictures may differ, as a share
};

/// A pixel's error along the edges is a larger share of a tiny picture.
[[nodiscard]] inline double tolerance_for(uvec2 size) {
    return std::max(0.05, 16.0 / size.y);
}

/// One of Tessera's results, and the fastest other side. Their `first_frame` counts from their own start.
struct Row {
    std::string name;
    Result own;
    std::optional<Result> other;

    [[nodiscard]] double ratio() const { return other ? other->milliseconds / own.milliseconds : 0; }
};

struct Outcome {
    std::vector<Row> rows;
    std::vector<std::string> failures; ///< of Tessera, or of the check that both sides drew one scene
};

/// Rewrites the report after each case, so that a run that is cut short still leaves one.
[[nodiscard]] Outcome run_cases(std::span<const Case> cases, const Options& options,
                                const std::string& device);

/// Starts the process of one side.
[[nodiscard]] std::vector<std::string> side_command(const Options& options, const std::string& case_name,
                                                    const std::string& who);

/// What such a process does.
void run_side(std::span<const Case> cases, const Options& options);

} // namespace tessera::bench
