#include "image/codecs.hpp"
#include "tessera/core/error.hpp"

#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace tessera::codecs {
namespace {

/// libpng reading from memory. Its error handler must not return, so it throws.
class PngReader {
public:
    explicit PngReader(Bytes bytes)
        : unread_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore)),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, &unread_, read);
    }
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    uvec2 read_header() {
        // Skips gamma, profiles and text: all but the chunks that make the pixels.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png_, info_);
        return checked_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    }

    void read_pixels(Image& image) {
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);

        auto* pixels = reinterpret_cast<png_bytep>(image.bytes.data());
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t row = 0; row < image.size.y; ++row) {
                png_read_row(png_, pixels + (row * image.size.x * 4), nullptr);
            }
        }
    }

private:
    [[noreturn]] static void fail(png_structp /*png*/, png_const_charp message) { throw Error(message); }
    static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

    static void read(png_structp png, png_bytep target, std::size_t count) {
        Bytes& unread = *static_cast<Bytes*>(png_get_io_ptr(png));
        if (count > unread.size()) {
            throw Error("the file is cut short");
        }
        std::memcpy(target, unread.data(), count);
        unread = unread.subspan(count);
    }

    Bytes unread_;
    png_structp png_;
    png_infop info_;
};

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
        *target = PNG_FILTER_VALUE_UP;
        std::transform(
            source, source + row_bytes, source - row_bytes, target + 1,
            [](std::uint8_t value, std::uint8_t above) { return static_cast<std::uint8_t>(value - above); });
    }
    return filtered;
}

} // namespace

uvec2 png_size(Bytes bytes) {
    return PngReader(bytes).read_header();
}

Image decode_png(Bytes bytes) {
    PngReader reader(bytes);
    Image image = Image::blank(reader.read_header());
    reader.read_pixels(image);
    return image;
}

// libpng can only compress through zlib, which takes several times as long as libdeflate.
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
    constexpr std::array<std::uint8_t, 5> layout{8, PNG_COLOR_TYPE_RGBA, PNG_COMPRESSION_TYPE_BASE,
                                                 PNG_FILTER_TYPE_BASE, PNG_INTERLACE_NONE};
    append(header, std::as_bytes(std::span(layout)));

    constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";
    const Bytes signature_bytes = std::as_bytes(std::span(signature));
    std::vector<std::byte> file(signature_bytes.begin(), signature_bytes.end());
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", data);
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace tessera::codecs
