#pragma once

#include <math/vec3.h>

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace peer {

inline constexpr std::string_view usage = R"(Usage: filament_peer (--model FILE.glb | --spheres N) [OPTIONS]
  --size WxH  --output FILE.ppm
  --eye X,Y,Z  --target X,Y,Z  --fov DEGREES   (vertical)
  --sun X,Y,Z                                  (the direction in which light travels)
  --ibl FOLDER|PREFIX|none                     (from cmgen -f ktx; by default ibl/ beside this program)
  --shadows  --fxaa
  --device cpu                                 (the environment's lavapipe)
)";

struct Options {
    std::filesystem::path model;
    uint32_t spheres = 0;
    uint32_t width = 1920;
    uint32_t height = 1080;
    filament::math::float3 eye{0, 0, 4};
    filament::math::float3 target{0, 0, 0};
    float fov = 45;
    filament::math::float3 sun{-0.5f, -1, -0.6f};
    bool shadows = false;
    bool fxaa = false;
    bool first_frame = false; ///< reads one picture back and stops, so that the process can be timed
    bool lavapipe = false;
    std::filesystem::path ibl; // empty for none
    std::filesystem::path output;
};

/// The path of a file that the build put beside this program.
std::filesystem::path beside_program(std::string_view name);

/// Throws std::invalid_argument on wrong usage.
Options parse_options(int argc, char** argv);

} // namespace peer
