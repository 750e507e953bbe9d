#pragma once

#include "tessera/core/math.hpp"

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace tessera {

enum class PixelFormat : std::uint8_t {
    rgba8,  ///< bytes as a PNG stores them: straight alpha, and sRGB if they are colours
    rgba32f ///< linear floats, premultiplied alpha
};

/// Pixels in memory: rows from the top, with no padding.
struct Image {
    uvec2 size{0};
    PixelFormat format = PixelFormat::rgba8;
    std::vector<std::byte> bytes;

    /// Transparent black.
    [[nodiscard]] static Image blank(uvec2 size, PixelFormat format = PixelFormat::rgba8);

    /// The stored values, with bytes scaled to [0, 1]. No colour space is converted.
    [[nodiscard]] vec4 at(uvec2 pixel) const;
    void set(uvec2 pixel, const vec4& value);
};

inline constexpr std::uint32_t max_image_side = 16384;

/// Decodes PNG, JPEG or WebP to rgba8, and Radiance HDR or OpenEXR to rgba32f. The contents decide, not the
/// name, which is only for errors. Gamma and colour profiles are ignored, as glTF asks.
[[nodiscard]] Image decode_image(std::span<const std::byte> bytes, std::string_view name);
[[nodiscard]] Image load_image(const std::filesystem::path& path);

enum class ImageFileType : std::uint8_t { png, jpeg, exr };

/// What save_image would write, from the extension in any letter case. Throws for other extensions.
[[nodiscard]] ImageFileType image_file_type(const std::filesystem::path& path);

/// Writes the whole file or nothing. PNG and JPEG take rgba8, and EXR takes rgba32f. JPEG has no alpha,
/// so the image is laid over white.
void save_image(const Image& image, const std::filesystem::path& path);

} // namespace tessera
