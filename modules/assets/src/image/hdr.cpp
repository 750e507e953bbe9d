// Radiance pictures: a text header, then rows of 8-bit mantissas that share an exponent.

#include "image/codecs.hpp"
#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

namespace tessera::codecs {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

struct Layout {
    uvec2 size{0};
    bool bottom_up = false;
    bool right_to_left = false;
};

std::int64_t take_side(std::string_view& line) {
    const std::string_view word = take_word(line);
    std::int64_t side = 0;
    std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), side);
    return side;
}

Layout take_header(std::string_view& text) {
    for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
            throw Error(fmt::format("only RGBE pixels are supported, not {}", excerpt(line)));
        }
    }
    std::string_view line = take_line(text);
    const std::string_view rows = take_word(line);
    const std::int64_t height = take_side(line);
    const std::string_view columns = take_word(line);
    const std::int64_t width = take_side(line);
    if ((rows != "-Y" && rows != "+Y") || (columns != "+X" && columns != "-X")) {
        throw Error("the header must end with a line such as \"-Y 512 +X 1024\"");
    }
    return {checked_float_size(width, height), rows == "+Y", columns == "-X"};
}

std::uint8_t take_byte(std::string_view& data) {
    if (data.empty()) {
        throw Error("the file is cut short");
    }
    const auto byte = static_cast<std::uint8_t>(data.front());
    data.remove_prefix(1);
    return byte;
}

Rgbe take_pixel(std::string_view& data) {
    return {take_byte(data), take_byte(data), take_byte(data), take_byte(data)};
}

void check_run(std::size_t length, std::size_t room) {
    if (length == 0 || length > room) {
        throw Error("a run of pixels does not fit its row");
    }
}

/// Each channel in turn, as runs of one value and runs of literal values.
void take_planar_row(std::string_view& data, std::span<Rgbe> row) {
    for (std::size_t channel = 0; channel < 4; ++channel) {
        for (std::size_t x = 0; x < row.size();) {
            const std::size_t code = take_byte(data);
            const bool repeats = code > 128;
            const std::size_t length = repeats ? code - 128 : code;
            check_run(length, row.size() - x);
            const std::uint8_t repeated = repeats ? take_byte(data) : 0;
            for (const std::size_t end = x + length; x < end; ++x) {
                row[x][channel] = repeats ? repeated : take_byte(data);
            }
        }
    }
}

/// Whole pixels. (1, 1, 1, n) repeats the last one, and several in a row are the digits of a longer count.
void take_flat_row(std::string_view& data, std::span<Rgbe> row) {
    unsigned shift = 0;
    for (std::size_t x = 0; x < row.size();) {
        const Rgbe pixel = take_pixel(data);
        if (x > 0 && shift < 16 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
            const std::size_t length = std::size_t{pixel[3]} << shift;
            check_run(length + 1, row.size() - x + 1); // a digit may be zero
            std::ranges::fill(row.subspan(x, length), row[x - 1]);
            x += length;
            shift += 8;
        } else {
            row[x++] = pixel;
            shift = 0;
        }
    }
}

void take_row(std::string_view& data, std::span<Rgbe> row) {
    std::string_view after_marker = data;
    const Rgbe marker = take_pixel(after_marker);
    if (row.size() < 8 || marker[0] != 2 || marker[1] != 2 || marker[2] >= 128) {
        take_flat_row(data, row);
    } else if ((marker[2] * 256U) + marker[3] == row.size()) {
        data = after_marker;
        take_planar_row(data, row);
    } else {
        throw Error("a row's length differs from the width in the header");
    }
}

} // namespace

Image decode_hdr(Bytes bytes) {
    std::string_view data = as_text(bytes);
    const Layout layout = take_header(data);
    const std::size_t width = layout.size.x;
    const std::size_t height = layout.size.y;

    // Grown row by row, so that a header with no pixels behind it costs no memory.
    std::vector<Rgbe> packed;
    for (std::size_t y = 0; y < height; ++y) {
        packed.resize(packed.size() + width);
        take_row(data, std::span(packed).last(width));
    }

    std::array<float, 256> scales{}; // an exponent of 0 means black
    for (int exponent = 1; exponent < 256; ++exponent) {
        scales[exponent] = std::ldexp(1.0F, exponent - 128 - 8);
    }
    Image image = Image::blank(layout.size, PixelFormat::rgba32f);
    for (std::size_t y = 0; y < height; ++y) {
        const Rgbe* row = &packed[(layout.bottom_up ? height - 1 - y : y) * width];
        for (std::size_t x = 0; x < width; ++x) {
            const Rgbe& pixel = row[layout.right_to_left ? width - 1 - x : x];
            const vec4 color(vec3(pixel[0], pixel[1], pixel[2]) * scales[pixel[3]], 1);
            std::memcpy(&image.bytes[((y * width) + x) * sizeof(color)], &color, sizeof(color));
        }
    }
    return image;
}

} // namespace tessera::codecs
