#include "tessera/assets/data_image.hpp"

#include "image/codecs.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <bit>
#include <numbers>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// Version 1.0 of the format, whose header is padded so that the data starts at a multiple of 64 bytes.
std::vector<std::byte> encode_npy(codecs::Bytes words, uvec2 size, std::size_t channels, bool integers) {
    static_assert(std::endian::native == std::endian::little);
    using namespace std::string_view_literals;
    constexpr std::string_view start = "\x93NUMPY\1\0\x76\0"sv; // the rest of the header is 0x76 bytes long
    const std::string description =
        fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                    integers ? 'u' : 'f', size.y, size.x, channels == 1 ? "" : ", 3");
    const std::string header = fmt::format("{}{:<117}\n", start, description);
    const codecs::Bytes header_bytes = std::as_bytes(std::span(header));
    std::vector<std::byte> file(header.size() + words.size());
    std::ranges::copy(words, std::ranges::copy(header_bytes, file.begin()).out);
    return file;
}

/// `color_of` gives the colour that a PNG shows for a value.
template <typename Value, typename ColorOf>
void save(std::span<const Value> values, uvec2 size, const fs::path& path, const ColorOf& color_of) {
    const DataFileType type = data_file_type(path);
    if (values.empty() || values.size() != std::size_t{size.x} * size.y) {
        throw Error(fmt::format("{}: cannot write: {} values do not make an image of {}x{}", path.string(),
                                values.size(), size.x, size.y));
    }
    if (type == DataFileType::png) {
        Image image = Image::blank(size);
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (values[index] != Value{0}) {
                image.set({index % size.x, index / size.x}, vec4(color_of(values[index]), 1));
            }
        }
        save_image(image, path);
        return;
    }
    constexpr bool integers = std::is_integral_v<Value>;
    const std::vector<const char*> channels =
        std::is_same_v<Value, vec3> ? std::vector{"R", "G", "B"} : std::vector{"Y"};
    write_file(path, type == DataFileType::npy
                         ? encode_npy(std::as_bytes(values), size, channels.size(), integers)
                         : codecs::encode_exr(std::as_bytes(values), size, channels, integers));
}

} // namespace

DataFileType data_file_type(const fs::path& path) {
    constexpr std::array extensions{".npy", ".exr", ".png"};
    const auto* const found = std::ranges::find(extensions, extension_of(path));
    if (found == extensions.end()) {
        throw Error(
            fmt::format("{}: cannot write data to this kind of file; use .npy, .exr or .png", path.string()));
    }
    return static_cast<DataFileType>(found - extensions.begin());
}

void save_depth(std::span<const float> depth, uvec2 size, const fs::path& path) {
    float nearest = std::numeric_limits<float>::max();
    float farthest = 0;
    for (const float value : data_file_type(path) == DataFileType::png ? depth : std::span<const float>()) {
        nearest = value != 0 ? std::min(nearest, value) : nearest;
        farthest = std::max(farthest, value);
    }
    // A wall that faces the camera should look flat, and not show its rounding errors.
    const float range = std::max(farthest - nearest, 1e-3F * farthest);
    save(depth, size, path, [&](float value) { return vec3(1 - 0.85F * (value - nearest) / range); });
}

void save_ids(std::span<const std::uint32_t> ids, uvec2 size, const fs::path& path) {
    save(ids, size, path, [](std::uint32_t id) {
        // Steps of the golden ratio keep the hues of nearby ids apart.
        const auto hue = static_cast<float>(glm::fract(id * std::numbers::phi));
        const vec3 wave = glm::cos(2 * std::numbers::pi_v<float> * (hue - vec3(0, 1, 2) / 3.0F));
        return (0.6F + 0.4F * wave) * (1 - 0.15F * static_cast<float>(id % 3));
    });
}

void save_normals(std::span<const vec3> normals, uvec2 size, const fs::path& path) {
    save(normals, size, path, [](const vec3& normal) { return 0.5F + 0.5F * normal; });
}

void save_id_names(const std::map<std::uint32_t, std::string>& names, const fs::path& path) {
    std::string text = "{";
    for (const auto& [id, name] : names) {
        text +=
            fmt::format("{}\n  \"{}\": {}", text.size() > 1 ? "," : "", id,
                        nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    text += "\n}\n";
    write_file(path, std::as_bytes(std::span(text)));
}

} // namespace tessera
