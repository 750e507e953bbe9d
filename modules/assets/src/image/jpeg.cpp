#include "image/codecs.hpp"
#include "tessera/core/error.hpp"

#include <turbojpeg.h>

#include <memory>

namespace tessera::codecs {
namespace {

using Handle = std::unique_ptr<void, decltype(&tj3Destroy)>;

constexpr int quality = 92;
constexpr int max_scans = 500; // real progressive files have about ten; each one is a pass over the image

/// Cameras and editors write many harmless oddities, so of the warnings only lost pixels count.
void check(const Handle& handle, int status) {
    if (status == 0) {
        return;
    }
    const std::string message = tj3GetErrorStr(handle.get());
    if (tj3GetErrorCode(handle.get()) == TJERR_FATAL || message.find("remature end") != std::string::npos) {
        throw Error(message);
    }
}

const unsigned char* as_chars(Bytes bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

uvec2 read_header(const Handle& handle, Bytes bytes) {
    check(handle, tj3DecompressHeader(handle.get(), as_chars(bytes), bytes.size()));
    return checked_size(tj3Get(handle.get(), TJPARAM_JPEGWIDTH), tj3Get(handle.get(), TJPARAM_JPEGHEIGHT));
}

unsigned char multiply(unsigned first, unsigned second) {
    return static_cast<unsigned char>(((first * second) + 127) / 255);
}

/// JPEG files hold CMYK as Photoshop writes it, where 255 is no ink.
void cmyk_to_rgba(std::span<unsigned char> pixels) {
    for (std::size_t pixel = 0; pixel < pixels.size(); pixel += 4) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            pixels[pixel + channel] = multiply(pixels[pixel + channel], pixels[pixel + 3]);
        }
        pixels[pixel + 3] = 255;
    }
}

std::vector<unsigned char> over_white(const Image& image) {
    std::vector<unsigned char> pixels(as_chars(image.bytes), as_chars(image.bytes) + image.bytes.size());
    for (std::size_t pixel = 0; pixel < pixels.size(); pixel += 4) {
        const unsigned alpha = pixels[pixel + 3];
        for (std::size_t channel = 0; alpha < 255 && channel < 3; ++channel) {
            unsigned char& value = pixels[pixel + channel];
            value = static_cast<unsigned char>(multiply(value, alpha) + 255 - alpha);
        }
    }
    return pixels;
}

} // namespace

uvec2 jpeg_size(Bytes bytes) {
    return read_header(Handle(tj3Init(TJINIT_DECOMPRESS), tj3Destroy), bytes);
}

Image decode_jpeg(Bytes bytes) {
    const Handle handle(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    tj3Set(handle.get(), TJPARAM_SCANLIMIT, max_scans);
    Image image = Image::blank(read_header(handle, bytes));

    const int color_space = tj3Get(handle.get(), TJPARAM_COLORSPACE);
    const bool inks = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    const std::span pixels(reinterpret_cast<unsigned char*>(image.bytes.data()), image.bytes.size());
    check(handle, tj3Decompress8(handle.get(), as_chars(bytes), bytes.size(), pixels.data(), 0,
                                 inks ? TJPF_CMYK : TJPF_RGBA));
    if (inks) {
        cmyk_to_rgba(pixels);
    }
    return image;
}

std::vector<std::byte> encode_jpeg(const Image& image) {
    const Handle handle(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(handle.get(), TJPARAM_QUALITY, quality);
    tj3Set(handle.get(), TJPARAM_SUBSAMP, TJSAMP_444); // renders have sharp coloured edges

    const ivec2 size(image.size);
    unsigned char* file = nullptr;
    std::size_t file_size = 0;
    const int status =
        tj3Compress8(handle.get(), over_white(image).data(), size.x, 0, size.y, TJPF_RGBX, &file, &file_size);
    const Handle owner(file, tj3Free);
    check(handle, status);
    const Bytes bytes = std::as_bytes(std::span(file, file_size));
    return {bytes.begin(), bytes.end()};
}

} // namespace tessera::codecs
