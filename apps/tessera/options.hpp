#pragma once

#include "commands.hpp"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
class Option;
} // namespace CLI

/// The spelling of the options that `render` and `view` share.
namespace tessera::cli {

// Each lists an enumeration's values in their order.
inline constexpr const char* tone_map_names = "neutral|aces|linear";
inline constexpr const char* anti_aliasing_names = "none|fxaa|taa";
inline constexpr const char* raster_names = "auto|compute|hardware";
inline constexpr const char* debug_view_names = "none|normals|depth|wireframe|clusters|lod|rasteriser";

/// An option whose value goes to `apply`. An Error from that is wrong usage.
CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& placeholder,
                       const std::string& help, const std::function<void(const std::string&)>& apply);

/// The file, the camera, the quality and the device.
void add_picture_options(CLI::App& command, RenderOptions& options);

/// Runs the callbacks that the arguments name. Returns 0, or 2 for wrong usage; failures throw.
[[nodiscard]] int parse_and_run(CLI::App& app, int argc, char** argv);

} // namespace tessera::cli
