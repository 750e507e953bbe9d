#pragma once

#include "option_table.hpp"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
class Option;
} // namespace CLI

/// Options on a command line.
namespace tessera::cli {

/// For help texts.
inline constexpr const char* drawable_files = "A .gltf, .glb, .obj or .vox model, or a Tiled map";

/// An option whose value goes to `apply`. An Error from that is wrong usage.
CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& placeholder,
                       const std::string& help, const std::function<void(const std::string&)>& apply);

void add_options(CLI::App& command, const std::vector<Option>& table);
void add_device_option(CLI::App& command, gpu::DeviceDesc& device);
/// An Error from `check` is wrong usage.
void check_usage(const std::function<void()>& check);

/// What `render` and `view` share: the file, the camera, the quality and the device.
void add_picture_options(CLI::App& command, RenderOptions& options);

/// Runs the callbacks that the arguments name. Returns 0, or 2 for wrong usage; failures throw.
[[nodiscard]] int parse_and_run(CLI::App& app, int argc, char** argv);

} // namespace tessera::cli
