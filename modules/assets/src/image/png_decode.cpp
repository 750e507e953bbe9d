// libpng can only inflate through zlib, a row at a time, which takes about twice as long as this.

#include "image/codecs.hpp"
#include "image/png_rows.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/memory.hpp"
#include "text.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

namespace tessera::codecs {
namespace {

void require(bool condition, const char* cause) {
    if (!condition) {
        throw Error(cause);
    }
}

std::uint32_t big_endian(Bytes bytes) {
    std::uint32_t value = 0;
    for (const std::byte byte : bytes) {
        value = (value << 8U) | std::to_integer<std::uint32_t>(byte);
    }
    return value;
}

struct Chunk {
    std::string_view type;
    Bytes data;
};

Chunk take_chunk(Bytes& rest) {
    constexpr std::size_t framing = 12; // length, type and checksum
    require(rest.size() >= framing && big_endian(rest.first(4)) <= rest.size() - framing,
            "the file is cut short");
    const std::size_t length = big_endian(rest.first(4));
    const Chunk chunk{as_text(rest.subspan(4, 4)), rest.subspan(8, length)};
    // The pixels have a checksum of their own, and most other chunks are skipped.
    if (chunk.type == "IHDR" || chunk.type == "PLTE") {
        require(libdeflate_crc32(0, &rest[4], length + 4) == big_endian(rest.subspan(length + 8, 4)),
                "the header or palette is damaged");
    }
    rest = rest.subspan(framing + length);
    return chunk;
}

struct Header {
    uvec2 size;
    png::PixelLayout layout;
    bool interlaced = false;
};

Header take_png_header(Bytes& rest) {
    require(rest.size() >= png_signature.size(), "the file is cut short");
    require(as_text(rest).starts_with(png_signature), "the signature is damaged, as by a transfer as text");
    rest = rest.subspan(png_signature.size());
    const auto [type, data] = take_chunk(rest);
    require(type == "IHDR" && data.size() == 13, "the header is missing");
    const auto field = [&](std::size_t offset) { return std::to_integer<unsigned>(data[offset]); };
    const unsigned depth = field(8);
    const auto color_type = static_cast<png::ColorType>(field(9));
    constexpr std::array<unsigned, 7> channels{1, 0, 3, 1, 2, 0, 4}; // by colour type
    require(color_type < channels.size() && channels[color_type] > 0, "the colour type is unknown");
    require(std::has_single_bit(depth) && depth >= (channels[color_type] > 1 ? 8 : 1) &&
                depth <= (color_type == png::indexed ? 8 : 16),
            "the bit depth does not suit the colour type");
    require(field(10) == 0 && field(11) == 0 && field(12) <= 1, "the compression or interlacing is unknown");
    return {checked_size(big_endian(data.first(4)), big_endian(data.subspan(4, 4))),
            {color_type, depth, channels[color_type]},
            field(12) == 1};
}

/// Greys of up to 8 bits get a palette too. `colors` and `alphas` are the chunks PLTE and tRNS.
void read_colors(Bytes colors, Bytes alphas, png::PixelLayout& layout) {
    if (layout.color_type == png::indexed) {
        require(!colors.empty(), "the palette is missing");
        for (std::size_t index = 0; index < layout.palette.size(); ++index) {
            if (index < colors.size() / 3) {
                std::memcpy(layout.palette[index].data(), &colors[index * 3], 3);
            }
            layout.palette[index][3] =
                index < alphas.size() ? std::to_integer<std::uint8_t>(alphas[index]) : 255;
        }
        return;
    }
    const unsigned largest = (1U << layout.depth) - 1;
    if (layout.channels % 2 == 1 && alphas.size() == layout.channels * 2) {
        const auto key = [&](unsigned channel) {
            return big_endian(alphas.subspan(channel % layout.channels * 2, 2)) & largest;
        };
        layout.transparent = {key(0), key(1), key(2)};
    }
    for (unsigned value = 0; layout.depth <= 8 && layout.channels == 1 && value <= largest; ++value) {
        layout.palette[value].fill(static_cast<std::uint8_t>(value * 255 / largest));
        layout.palette[value][3] = std::array{value, value, value} == layout.transparent ? 0 : 255;
    }
}

/// Completes the layout, and returns the compressed rows. What follows them is of no use.
std::vector<std::byte> read_chunks(Bytes rest, png::PixelLayout& layout) {
    Bytes colors;
    Bytes alphas;
    Chunk chunk = take_chunk(rest);
    for (; chunk.type != "IDAT"; chunk = take_chunk(rest)) {
        require(chunk.type != "IEND", "the file has no pixels");
        colors = chunk.type == "PLTE" ? chunk.data : colors;
        alphas = chunk.type == "tRNS" ? chunk.data : alphas;
    }
    read_colors(colors, alphas, layout);

    std::vector<std::byte> stream;
    stream.reserve(chunk.data.size() + rest.size());
    stream.insert(stream.end(), chunk.data.begin(), chunk.data.end());
    while (rest.size() >= 8 && as_text(rest.subspan(4, 4)) == "IDAT") {
        const Bytes data = take_chunk(rest).data;
        stream.insert(stream.end(), data.begin(), data.end());
    }
    return stream;
}

/// The pixels `first + i * step` of an image.
struct Pass {
    uvec2 first;
    uvec2 step;
    uvec2 size;
};

std::vector<Pass> list_passes(const Header& header) {
    if (!header.interlaced) {
        return {{{0, 0}, {1, 1}, header.size}};
    }
    std::vector<Pass> passes{{{0, 0}, {8, 8}}, {{4, 0}, {8, 8}}, {{0, 4}, {4, 8}}, {{2, 0}, {4, 4}},
                             {{0, 2}, {2, 4}}, {{1, 0}, {2, 2}}, {{0, 1}, {1, 2}}};
    for (Pass& pass : passes) {
        pass.size = divide_up(glm::max(header.size, pass.first) - pass.first, pass.step);
    }
    std::erase_if(passes, [](const Pass& pass) { return pass.size.x == 0 || pass.size.y == 0; });
    return passes;
}

/// Returns where the next pass starts.
const std::uint8_t* decode_pass(const Header& header, const Pass& pass, const std::uint8_t* source,
                                std::uint8_t* pixels) {
    png::RowDecoder decoder(header.layout, pass.size.x);
    std::vector<std::uint8_t> row(std::size_t{pass.size.x} * 4);
    for (std::size_t y = pass.first.y; y < header.size.y; y += pass.step.y) {
        std::uint8_t* target = pixels + (((y * header.size.x) + pass.first.x) * 4);
        decoder.decode(source, pass.step.x == 1 ? target : row.data());
        for (std::size_t x = 0; pass.step.x > 1 && x < pass.size.x; ++x) {
            std::copy_n(&row[x * 4], 4, target + (x * pass.step.x * 4));
        }
        source += 1 + header.layout.row_bytes(pass.size.x);
    }
    return source;
}

/// Fills at least `needed` bytes of `target`.
void inflate(Bytes stream, std::span<std::byte> target, std::size_t needed) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::size_t written = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        decompressor.get(), stream.data(), stream.size(), target.data(), target.size(), &written);
    require(result == LIBDEFLATE_SUCCESS && written >= needed, "the pixels are damaged or cut short");
}

} // namespace

uvec2 png_size(Bytes bytes) {
    return take_png_header(bytes).size;
}

Image decode_png(Bytes bytes) {
    Header header = take_png_header(bytes);
    const std::vector<std::byte> stream = read_chunks(bytes, header.layout);
    const std::vector<Pass> passes = list_passes(header);
    std::size_t stored_bytes = 0;
    for (const Pass& pass : passes) {
        stored_bytes += (1 + header.layout.row_bytes(pass.size.x)) * pass.size.y;
    }
    constexpr std::size_t best_ratio = 1032; // of deflate
    require(stored_bytes / best_ratio <= stream.size(), "the pixels are cut short");

    // Fresh memory is slow, so the stored rows go at the end of the image's own. Without interlacing, pixels
    // written from the start never catch up with them. Some writers store a row or so too many.
    const std::size_t image_bytes = std::size_t{header.size.x} * header.size.y * 4;
    const std::size_t start =
        header.interlaced ? image_bytes : std::max(image_bytes, stored_bytes) - stored_bytes;
    const std::size_t spare = (2 * header.layout.row_bytes(header.size.x)) + png::row_padding;
    Image image{.size = header.size, .bytes = zeros<std::byte>(start + stored_bytes + spare)};
    inflate(stream, std::span(image.bytes).subspan(start), stored_bytes);

    auto* pixels = reinterpret_cast<std::uint8_t*>(image.bytes.data());
    const std::uint8_t* source = pixels + start;
    for (const Pass& pass : passes) {
        source = decode_pass(header, pass, source, pixels);
    }
    image.bytes.resize(image_bytes);
    if (header.interlaced || header.layout.depth == 16) {
        image.bytes.shrink_to_fit();
    }
    return image;
}

} // namespace tessera::codecs
