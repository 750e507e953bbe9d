#pragma once

#include "render_options.hpp"

/// The options of a picture, defined once for command lines and for the keys of jobs.
namespace tessera::cli {

// Each lists an enumeration's values in their order.
inline constexpr const char* tone_map_names = "neutral|aces|linear";
inline constexpr const char* anti_aliasing_names = "none|fxaa|taa";
inline constexpr const char* raster_names = "auto|compute|hardware|mixed";
inline constexpr const char* debug_view_names = "none|normals|depth|wireframe|clusters|lod|rasteriser";

struct Option {
    enum class Kind : std::uint8_t {
        value,
        path, ///< in a job, relative to the jobs file
        flag  ///< its value is "true" or "false"
    };

    std::string name; ///< without the dashes
    std::string placeholder;
    std::string help;
    std::function<void(const std::string&)> apply; ///< throws an Error that says what it expected
    Kind kind = Kind::value;
};

// The options of these tables write to `options`, and name its present values as their defaults.

/// What the viewer shares with the commands that write files: the camera, the model's state and the quality.
[[nodiscard]] std::vector<Option> picture_options(RenderOptions& options);
/// Calibrated cameras, and the confining of references.
[[nodiscard]] std::vector<Option> file_options(RenderOptions& options);
/// The files to write.
[[nodiscard]] std::vector<Option> output_options(RenderOptions& options);

/// Throws if some options contradict each other. `prefix` goes before their names in the message.
void check_combination(const RenderOptions& options, std::string_view prefix);

} // namespace tessera::cli
