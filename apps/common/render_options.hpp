#pragma once

#include "tessera/render/renderer.hpp"

#include <array>

/// What a picture is to show, whether a command line, a job or the viewer asks for it.
namespace tessera::cli {

/// Those that are empty are not wanted.
struct Outputs {
    std::filesystem::path color;
    std::filesystem::path depth;
    std::filesystem::path ids;
    std::filesystem::path normals;

    [[nodiscard]] std::array<const std::filesystem::path*, 4> all() const {
        return {&color, &depth, &ids, &normals};
    }
};

struct RenderOptions {
    std::filesystem::path input; ///< empty: the showcase
    Outputs outputs;
    uvec2 size{1024};
    bool size_is_given = false; ///< if not, a map is drawn at its own
    std::optional<dvec3> eye;
    std::optional<dvec3> target;
    std::optional<Viewpoint> pose;
    Projection projection;
    bool fov_is_given = false;
    std::optional<Intrinsics> intrinsics;
    std::optional<std::uint32_t> turntable; ///< the number of views
    std::optional<std::string> scene;
    std::optional<std::string> camera;
    std::optional<std::string> variant;
    std::optional<std::string> animation;
    std::optional<float> time;
    std::filesystem::path environment;
    std::filesystem::path asset_root;
    Background background;
    RenderSettings settings;
    gpu::DeviceDesc device;
    bool stats = false;
    std::uint32_t repeat = 1;
};

} // namespace tessera::cli
