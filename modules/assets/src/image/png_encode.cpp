#include "image/codecs.hpp"
#include "image/png_rows.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <memory>

namespace tessera::codecs {
namespace {

void append(std::vector<std::byte>& file, Bytes bytes) {
    file.insert(file.end(), bytes.begin(), bytes.end());
}

void append_big_endian(std::vector<std::byte>& file, std::uint32_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        file.push_back(static_cast<std::byte>(value >> shift));
    }
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, Bytes data) {
    append_big_endian(file, static_cast<std::uint32_t>(data.size()));
    const std::size_t start = file.size();
    append(file, std::as_bytes(std::span(type)));
    append(file, data);
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Stores each row as its difference from the row above, the cheapest filter that suits renders.
std::vector<std::uint8_t> filter_rows(const Image& image) {
    const std::size_t row_bytes = std::size_t{image.size.x} * 4;
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(image.bytes.data());
    std::vector<std::uint8_t> filtered((row_bytes + 1) * image.size.y);
    std::copy_n(pixels, row_bytes, &filtered[1]);
    for (std::size_t row = 1; row < image.size.y; ++row) {
        const std::uint8_t* source = pixels + (row * row_bytes);
        std::uint8_t* target = &filtered[row * (row_bytes + 1)];
        *target = png::up;
        std::transform(
            source, source + row_bytes, source - row_bytes, target + 1,
            [](std::uint8_t value, std::uint8_t above) { return static_cast<std::uint8_t>(value - above); });
    }
    return filtered;
}

} // namespace

std::vector<std::byte> encode_png(const Image& image) {
    constexpr int fastest_level = 1;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
    const std::vector<std::uint8_t> rows = filter_rows(image);
    std::vector<std::byte> data(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
    data.resize(
        libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), data.data(), data.size()));

    std::vector<std::byte> header;
    append_big_endian(header, image.size.x);
    append_big_endian(header, image.size.y);
    constexpr std::array<std::uint8_t, 5> layout{8, png::rgba, 0, 0, 0}; // depth, colours, and no interlacing
    append(header, std::as_bytes(std::span(layout)));

    const Bytes signature_bytes = std::as_bytes(std::span(png_signature));
    std::vector<std::byte> file(signature_bytes.begin(), signature_bytes.end());
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", data);
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace tessera::codecs
