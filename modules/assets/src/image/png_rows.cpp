#include "image/png_rows.hpp"

#include "tessera/core/error.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace tessera::codecs::png {
namespace {

/// A pixel has at most 8 bytes, which are predicted side by side. Spare lanes hold junk that the next pixel
/// overwrites.
using Packed = std::uint8_t __attribute__((vector_size(8)));
using Lanes = std::int16_t __attribute__((vector_size(16)));

Lanes load(const std::uint8_t* source) {
    Packed bytes;
    std::memcpy(&bytes, source, sizeof(bytes));
    return __builtin_convertvector(bytes, Lanes);
}

/// Whichever of the three is nearest to left + above - corner. Each pixel waits for the one before, so this
/// is solved for the fewest steps after `left`: the corner wins only well between the other two.
Lanes predict_paeth(Lanes left, Lanes above, Lanes corner) {
    const Lanes limit = ((corner * 3) - above) - left;
    const Lanes low = left < above ? left : above;
    const Lanes high = left < above ? above : left;
    return corner + ((~(high > limit) & (low - corner)) | (~(limit > low) & (high - corner)));
}

/// What one pixel leaves for the next.
struct Neighbours {
    Lanes left{};
    Lanes corner{};
};

template <typename Predict>
Neighbours add_predictions(const std::uint8_t* source, const std::uint8_t* row_above,
                           std::span<std::uint8_t> row, std::size_t pixel_bytes, const Neighbours& first,
                           const Predict& predict) {
    auto [left, corner] = first;
    for (std::size_t at = 0; at < row.size(); at += pixel_bytes) {
        const Lanes above = load(row_above + at);
        left = (load(source + at) + predict(left, above, corner)) & 0xFF;
        corner = above;
        const Packed bytes = __builtin_convertvector(left, Packed);
        std::memcpy(&row[at], &bytes, sizeof(bytes));
    }
    return {left, corner};
}

template <std::size_t Size>
bool all_zero(const std::uint8_t* bytes) {
    std::array<std::uint64_t, Size / 8> words{};
    std::memcpy(words.data(), bytes, Size);
    return std::reduce(words.begin(), words.end(), std::uint64_t{0}, std::bit_or()) == 0;
}

/// Where the pixel to the left equals the one above it, Paeth predicts from above. A run of zeros from there
/// repeats the row above, and most of a picture with flat colours is such runs.
void add_paeth_predictions(const std::uint8_t* source, const std::uint8_t* row_above,
                           std::span<std::uint8_t> row, std::size_t pixel_bytes) {
    constexpr std::size_t block = 48; // whole pixels of every size
    Neighbours neighbours;
    bool repeating = true; // before the row, both are zero
    for (std::size_t at = 0; at < row.size(); at += block) {
        const std::size_t size = std::min(block, row.size() - at);
        repeating = size == block && all_zero<block>(source + at) &&
                    (repeating || std::equal(&row[at - pixel_bytes], &row[at], row_above + at - pixel_bytes));
        if (repeating) {
            std::memcpy(&row[at], row_above + at, block);
            neighbours.left = neighbours.corner = load(row_above + at + block - pixel_bytes);
        } else {
            neighbours = add_predictions(
                source + at, row_above + at, row.subspan(at, size), pixel_bytes, neighbours,
                [](Lanes left, Lanes above, Lanes corner) { return predict_paeth(left, above, corner); });
        }
    }
}

/// `color(x)` points at three or four bytes.
template <typename Color>
void copy_pixels(std::uint8_t* target, std::size_t width, std::uint32_t set_bits, const Color& color) {
#pragma GCC unroll 4
    for (std::size_t x = 0; x < width; ++x) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, color(x), sizeof(pixel));
        pixel |= set_bits;
        std::memcpy(target + (x * 4), &pixel, sizeof(pixel));
    }
}

} // namespace

RowDecoder::RowDecoder(const PixelLayout& layout, std::size_t width)
    : layout_(&layout), width_(width), row_(layout.row_bytes(width) + row_padding), above_(row_) {}

void RowDecoder::decode(const std::uint8_t* source, std::uint8_t* target) {
    row_.swap(above_);
    unfilter(source);
    expand(target);
}

void RowDecoder::unfilter(const std::uint8_t* source) {
    const std::span row = std::span(row_).first(row_.size() - row_padding);
    const auto add = [&](const auto& predict) {
        add_predictions(source + 1, above_.data(), row, layout_->row_bytes(1), {}, predict);
    };
    switch (*source) {
    case none:
        std::copy_n(source + 1, row.size(), row.begin());
        break;
    case sub:
        add([](Lanes left, Lanes, Lanes) { return left; });
        break;
    case up:
        std::transform(
            source + 1, source + 1 + row.size(), above_.begin(), row.begin(),
            [](std::uint8_t value, std::uint8_t above) { return static_cast<std::uint8_t>(value + above); });
        break;
    case average:
        add([](Lanes left, Lanes above, Lanes) { return (left + above) >> 1; });
        break;
    case paeth:
        add_paeth_predictions(source + 1, above_.data(), row, layout_->row_bytes(1));
        break;
    default:
        throw Error("a row has an unknown filter");
    }
}

unsigned RowDecoder::sample(std::size_t index) const {
    const unsigned depth = layout_->depth;
    if (depth == 16) {
        return (unsigned{row_[index * 2]} << 8U) | row_[(index * 2) + 1];
    }
    const std::size_t bit = index * depth;
    return (row_[bit / 8] >> (8 - depth - (bit % 8))) & ((1U << depth) - 1);
}

void RowDecoder::expand(std::uint8_t* target) const {
    const PixelLayout& layout = *layout_;
    const std::uint8_t* row = row_.data();
    if (layout.depth == 8 && layout.color_type == rgba) {
        std::copy_n(row, width_ * 4, target);
    } else if (layout.depth == 8 && layout.color_type == rgb && !layout.transparent) {
        copy_pixels(target, width_, 0xFF000000U, [=](std::size_t x) { return row + (x * 3); });
    } else if (layout.depth == 8 && layout.channels == 1) {
        copy_pixels(target, width_, 0, [&](std::size_t x) { return layout.palette[row[x]].data(); });
    } else if (layout.depth < 8) {
        copy_pixels(target, width_, 0, [&](std::size_t x) { return layout.palette[sample(x)].data(); });
    } else {
        const auto to_byte = [wide = layout.depth == 16](unsigned value) {
            return static_cast<std::uint8_t>(wide ? (value + 128) / 257 : value);
        };
        const std::size_t step = layout.channels < 3 ? 0 : 1;
        for (std::size_t x = 0; x < width_; ++x) {
            const std::size_t first = x * layout.channels;
            const std::array color{sample(first), sample(first + step), sample(first + (2 * step))};
            const std::uint8_t keyed = color == layout.transparent ? 0 : 255;
            std::ranges::transform(color, target + (x * 4), to_byte);
            target[(x * 4) + 3] =
                layout.channels % 2 == 0 ? to_byte(sample(first + layout.channels - 1)) : keyed;
        }
    }
}

} // namespace tessera::codecs::png
