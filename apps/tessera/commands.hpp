#pragma once

#include "tessera/render/renderer.hpp"

/// What each subcommand does, apart from how its arguments are spelled. Failures throw.
namespace tessera::cli {

struct RenderOptions {
    std::filesystem::path input; ///< empty: the showcase
    std::filesystem::path output;
    uvec2 size{1024};
    bool size_is_given = false; ///< if not, a map is drawn at its own
    std::optional<dvec3> eye;
    std::optional<dvec3> target;
    Projection projection;
    std::optional<std::string> scene;
    std::optional<std::string> camera;
    std::optional<std::string> variant;
    std::optional<std::string> animation;
    std::optional<float> time;
    std::filesystem::path environment;
    Background background;
    RenderSettings settings;
    gpu::DeviceDesc device;
    bool stats = false;
    std::uint32_t repeat = 1;
};

void render(const RenderOptions& options);
void info(const std::filesystem::path& input, bool as_json);
void devices();

} // namespace tessera::cli
