#pragma once

#include "tessera/assets/image.hpp"

/// One pair of functions for each file format. Their errors give the cause; the caller adds the file's name.
namespace tessera::codecs {

using Bytes = std::span<const std::byte>;

/// Throws unless each side is between 1 and max_image_side.
[[nodiscard]] uvec2 checked_size(std::int64_t width, std::int64_t height);

/// The same for images of floats, which also have a limit on their area.
[[nodiscard]] uvec2 checked_float_size(std::int64_t width, std::int64_t height);

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
[[nodiscard]] uvec2 png_size(Bytes bytes);
[[nodiscard]] Image decode_png(Bytes bytes);
[[nodiscard]] std::vector<std::byte> encode_png(const Image& image);

[[nodiscard]] uvec2 jpeg_size(Bytes bytes);
[[nodiscard]] Image decode_jpeg(Bytes bytes);
[[nodiscard]] std::vector<std::byte> encode_jpeg(const Image& image);

[[nodiscard]] uvec2 webp_size(Bytes bytes);
[[nodiscard]] Image decode_webp(Bytes bytes);

[[nodiscard]] Image decode_hdr(Bytes bytes);

[[nodiscard]] Image decode_exr(Bytes bytes);
[[nodiscard]] std::vector<std::byte> encode_exr(const Image& image);
/// `words` holds a float, or an unsigned integer, for each of the named channels of each pixel.
[[nodiscard]] std::vector<std::byte> encode_exr(Bytes words, uvec2 size,
                                                std::span<const char* const> channels, bool integers);

/// Checks that the image is whole and suits the type, which the encoders above take for granted.
[[nodiscard]] std::vector<std::byte> encode(const Image& image, ImageFileType type);

/// The size of a PNG, JPEG or WebP image, from its header alone. Other kinds are an error, which has the
/// name.
[[nodiscard]] uvec2 texture_size(Bytes bytes, std::string_view name);

} // namespace tessera::codecs
