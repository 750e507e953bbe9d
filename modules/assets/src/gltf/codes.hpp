#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// glTF's numbers, which are OpenGL's, and its names. The lists are in the order of Tessera's own enums.
namespace tessera::gltf {

enum ComponentType : std::uint16_t {
    signed_byte = 5120,
    unsigned_byte = 5121,
    signed_short = 5122,
    unsigned_short = 5123,
    unsigned_int = 5125,
    single_float = 5126
};

enum Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// By Filter.
inline constexpr std::array<std::uint64_t, 2> magnify_codes{9728, 9729};
/// By 2 * MipFilter + Filter.
inline constexpr std::array<std::uint64_t, 6> minify_codes{9728, 9729, 9984, 9985, 9986, 9987};
inline constexpr std::array<std::uint64_t, 3> wrap_codes{10497, 33648, 33071};

/// By the number of components, from 1.
inline constexpr std::array<std::string_view, 4> vector_names{"SCALAR", "VEC2", "VEC3", "VEC4"};
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};
inline constexpr std::array<std::string_view, 3> light_kind_names{"directional", "point", "spot"};

} // namespace tessera::gltf
