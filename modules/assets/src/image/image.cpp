#include "tessera/assets/image.hpp"

#include "image/codecs.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"
#include "tessera/core/memory.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace tessera {
namespace {

using namespace std::string_view_literals;
using Rgba8 = glm::vec<4, std::uint8_t>;

struct Kind {
    std::string_view name;
    std::string_view magic;
    std::size_t magic_offset = 0;
    Image (*decode)(codecs::Bytes) = nullptr;       ///< null for kinds that are known only to name them
    uvec2 (*texture_size)(codecs::Bytes) = nullptr; ///< null for kinds that cannot be a model's texture
};

constexpr std::array kinds{
    Kind{"PNG", "\x89PNG", 0, codecs::decode_png, codecs::png_size},
    Kind{"JPEG", "\xFF\xD8\xFF", 0, codecs::decode_jpeg, codecs::jpeg_size},
    Kind{"WebP", "WEBP", 8, codecs::decode_webp, codecs::webp_size},
    Kind{"Radiance HDR", "#?", 0, codecs::decode_hdr},
    Kind{"OpenEXR", "v/1\x01", 0, codecs::decode_exr},
    Kind{"GIF", "GIF8"},
    Kind{"KTX2", "KTX 20", 1},
    Kind{"KTX", "KTX 11", 1},
    Kind{"DDS", "DDS "},
    Kind{"BMP", "BM"},
    Kind{"TIFF", "II*\0"sv},
    Kind{"TIFF", "MM\0*"sv},
    Kind{"Photoshop", "8BPS"},
    Kind{"AVIF", "ftypavif", 4},
    // TGA has no magic number: these are the headers of plain and run-length colour images.
    Kind{"TGA", "\0\x02\0\0\0\0"sv, 1},
    Kind{"TGA", "\0\x0A\0\0\0\0"sv, 1},
};

Kind identify(codecs::Bytes bytes) {
    const std::string_view text = as_text(bytes);
    for (const Kind& kind : kinds) {
        if (text.substr(std::min(kind.magic_offset, text.size())).starts_with(kind.magic)) {
            return kind;
        }
    }
    return {};
}

[[noreturn]] void refuse(const Kind& kind, std::string_view name, std::string_view supported) {
    const std::string cause = kind.name.empty() ? "not a known kind of image"
                                                : fmt::format("{} images are not supported", kind.name);
    throw Error(fmt::format("{}: {}; use {}", name, cause, supported));
}

template <typename Result>
Result read_with(Result (*reader)(codecs::Bytes), codecs::Bytes bytes, const Kind& kind,
                 std::string_view name) {
    try {
        return reader(bytes);
    } catch (const std::exception& error) { // OpenEXR throws types of its own
        throw Error(fmt::format("{}: cannot read this {} image: {}", name, kind.name, error.what()));
    }
}

std::size_t pixel_bytes(PixelFormat format) {
    return format == PixelFormat::rgba8 ? sizeof(Rgba8) : sizeof(vec4);
}

std::size_t pixel_offset(const Image& image, uvec2 pixel) {
    if (pixel.x >= image.size.x || pixel.y >= image.size.y) {
        throw Error(fmt::format("pixel {},{} is outside an image of {}x{}", pixel.x, pixel.y, image.size.x,
                                image.size.y));
    }
    return ((std::size_t{pixel.y} * image.size.x) + pixel.x) * pixel_bytes(image.format);
}

} // namespace

Image Image::blank(uvec2 size, PixelFormat format) {
    return {size, format, zeros<std::byte>(std::size_t{size.x} * size.y * pixel_bytes(format))};
}

vec4 Image::at(uvec2 pixel) const {
    const std::byte* source = &bytes[pixel_offset(*this, pixel)];
    if (format == PixelFormat::rgba8) {
        return vec4(source[0], source[1], source[2], source[3]) / 255.0F;
    }
    vec4 value;
    std::memcpy(&value, source, sizeof(value));
    return value;
}

void Image::set(uvec2 pixel, const vec4& value) {
    std::byte* target = &bytes[pixel_offset(*this, pixel)];
    if (format == PixelFormat::rgba8) {
        const Rgba8 rounded(glm::round(glm::clamp(value, 0.0F, 1.0F) * 255.0F));
        std::memcpy(target, &rounded, sizeof(rounded));
    } else {
        std::memcpy(target, &value, sizeof(value));
    }
}

uvec2 codecs::checked_size(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > max_image_side) {
        throw Error(fmt::format("it is {}x{}, and each side must be 1 to {}", width, height, max_image_side));
    }
    return {width, height};
}

uvec2 codecs::checked_float_size(std::int64_t width, std::int64_t height) {
    const uvec2 size = checked_size(width, height);
    if (constexpr std::int64_t max_pixels = 1 << 27; width * height > max_pixels) {
        throw Error(
            fmt::format("it is {}x{}, which is more than the limit of {} pixels", width, height, max_pixels));
    }
    return size;
}

uvec2 codecs::texture_size(Bytes bytes, std::string_view name) {
    const Kind kind = identify(bytes);
    if (kind.texture_size == nullptr) {
        refuse(kind, name, "PNG, JPEG or WebP for a model's or a map's textures");
    }
    return read_with(kind.texture_size, bytes, kind, name);
}

std::vector<std::byte> codecs::encode(const Image& image, ImageFileType type) {
    const std::size_t expected = std::size_t{image.size.x} * image.size.y * pixel_bytes(image.format);
    if (expected == 0 || image.bytes.size() != expected) {
        throw Error(fmt::format("{} bytes do not make an image of {}x{}", image.bytes.size(), image.size.x,
                                image.size.y));
    }
    if ((type == ImageFileType::exr) != (image.format == PixelFormat::rgba32f)) {
        throw Error("PNG and JPEG take rgba8 pixels, and EXR takes rgba32f");
    }
    if (type == ImageFileType::exr) {
        return encode_exr(image);
    }
    return type == ImageFileType::png ? encode_png(image) : encode_jpeg(image);
}

Image decode_image(std::span<const std::byte> bytes, std::string_view name) {
    const Kind kind = identify(bytes);
    if (kind.decode == nullptr) {
        refuse(kind, name, "PNG, JPEG, WebP, Radiance HDR or OpenEXR");
    }
    return read_with(kind.decode, bytes, kind, name);
}

Image load_image(const std::filesystem::path& path) {
    return decode_image(MappedFile(path).bytes(), path.string());
}

ImageFileType image_file_type(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") {
        return ImageFileType::png;
    }
    if (extension == ".jpg" || extension == ".jpeg") {
        return ImageFileType::jpeg;
    }
    if (extension == ".exr") {
        return ImageFileType::exr;
    }
    throw Error(fmt::format("{}: cannot write this kind of image; use .png, .jpg or .exr", path.string()));
}

void save_image(const Image& image, const std::filesystem::path& path) {
    const ImageFileType type = image_file_type(path);
    std::vector<std::byte> file;
    try {
        file = codecs::encode(image, type);
    } catch (const std::exception& error) {
        throw Error(fmt::format("{}: cannot write: {}", path.string(), error.what()));
    }
    write_file(path, file);
}

} // namespace tessera
