#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// From the rows that a PNG file holds, once inflated, to rgba8.
namespace tessera::codecs::png {

enum ColorType : std::uint8_t { grey = 0, rgb = 2, indexed = 3, grey_alpha = 4, rgba = 6 };
enum RowFilter : std::uint8_t { none, sub, up, average, paeth };

/// Bytes that must be readable after a row, since pixels are loaded in whole words.
inline constexpr std::size_t row_padding = 8;

struct PixelLayout {
    ColorType color_type = rgba;
    unsigned depth = 8;
    unsigned channels = 4;
    std::array<std::array<std::uint8_t, 4>, 256> palette{};
    std::optional<std::array<unsigned, 3>> transparent; ///< the one grey or colour that is, as stored

    /// Without the filter byte.
    [[nodiscard]] std::size_t row_bytes(std::size_t width) const {
        return ((width * channels * depth) + 7) / 8;
    }
};

/// Decodes the rows of an image, or of one pass of an interlaced one, from the top.
class RowDecoder {
public:
    RowDecoder(const PixelLayout& layout, std::size_t width);

    /// `source` starts at the row's filter byte. It is read before `target` is written, so they may overlap.
    void decode(const std::uint8_t* source, std::uint8_t* target);

private:
    void unfilter(const std::uint8_t* source);
    void expand(std::uint8_t* target) const;
    [[nodiscard]] unsigned sample(std::size_t index) const;

    const PixelLayout* layout_;
    std::size_t width_;
    std::vector<std::uint8_t> row_;
    std::vector<std::uint8_t> above_;
};

} // namespace tessera::codecs::png
