#pragma once

#include "render_options.hpp"

#include <string_view>

/// Parsers for the values of options. Each throws an Error that says what it expected.
namespace tessera::cli {

/// One of `count` equal runs of consecutive jobs.
struct Shard {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
};

[[nodiscard]] double parse_number(std::string_view text, double lowest, double highest);
[[nodiscard]] std::uint32_t parse_count(std::string_view text, std::uint32_t lowest, std::uint32_t highest);
[[nodiscard]] uvec2 parse_size(std::string_view text);
[[nodiscard]] dvec3 parse_point(std::string_view text);
[[nodiscard]] Intrinsics parse_intrinsics(std::string_view text);
/// Row by row.
[[nodiscard]] dmat4 parse_matrix(std::string_view text);
/// I runs from 0 to N - 1, or from 1 to N.
[[nodiscard]] Shard parse_shard(std::string_view text);
/// One that exists.
[[nodiscard]] std::filesystem::path parse_folder(std::string_view text);
/// The opaque, linear colour that 0xRRGGBB stands for in sRGB.
[[nodiscard]] vec4 hex_color(std::uint32_t srgb);
[[nodiscard]] Background parse_background(std::string_view text);
[[nodiscard]] gpu::DeviceDesc parse_device(std::string_view text);
/// The position of `text` among `names`, which are separated by |.
[[nodiscard]] std::size_t parse_choice(std::string_view text, std::string_view names);

} // namespace tessera::cli
