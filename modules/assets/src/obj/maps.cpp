#include "obj/maps.hpp"

#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <cstring>

namespace tessera::obj {
namespace {

using Texel = glm::vec<4, std::uint8_t>;

std::span<const Texel> texels(const Image& image) {
    return {reinterpret_cast<const Texel*>(image.bytes.data()), image.bytes.size() / sizeof(Texel)};
}

/// The texel under `pixel` when the image is stretched to `size`.
Texel stretched(const Image* image, uvec2 pixel, uvec2 size) {
    if (image == nullptr) {
        return Texel(255);
    }
    const uvec2 source = image->size == size ? pixel : pixel * image->size / size;
    return texels(*image)[(std::size_t{source.y} * image->size.x) + source.x];
}

template <typename Paint>
Image paint(uvec2 size, const Paint& texel_at) {
    Image image = Image::blank(size);
    constexpr std::size_t rows_per_task = 32;
    parallel_ranges(size.y, rows_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (std::size_t x = 0; x < size.x; ++x) {
                const Texel texel = texel_at(uvec2(x, y));
                std::memcpy(&image.bytes[((y * size.x) + x) * sizeof(texel)], &texel, sizeof(texel));
            }
        }
    });
    return image;
}

uvec2 larger_size(const Image* first, const Image* second) {
    return glm::max(first != nullptr ? first->size : uvec2(1), second != nullptr ? second->size : uvec2(1));
}

} // namespace

Image with_opacity(const Image* color, const Image& opacity) {
    const bool has_alpha =
        std::ranges::any_of(texels(opacity), [](const Texel& texel) { return texel.a < 255; });
    const uvec2 size = larger_size(color, &opacity);
    return paint(size, [&](uvec2 pixel) {
        Texel texel = stretched(color, pixel, size);
        texel.a = stretched(&opacity, pixel, size)[has_alpha ? 3 : 1];
        return texel;
    });
}

AlphaMode alpha_mode_for(const Image& image) {
    const std::size_t partial = std::ranges::count_if(
        texels(image), [](const Texel& texel) { return texel.a > 16 && texel.a < 239; });
    const std::size_t solid =
        std::ranges::count_if(texels(image), [](const Texel& texel) { return texel.a >= 239; });
    return partial * 10 < solid ? AlphaMode::mask : AlphaMode::blend;
}

Image pack_metallic_roughness(const Image* metalness, const Image* roughness) {
    const uvec2 size = larger_size(metalness, roughness);
    // Reading glTF's channels suits grey images and also those that are packed already.
    return paint(size, [&](uvec2 pixel) {
        return Texel(255, stretched(roughness, pixel, size).g, stretched(metalness, pixel, size).b, 255);
    });
}

bool is_grey(const Image& image) {
    std::uint64_t excess_blue = 0;
    for (const Texel& texel : texels(image)) {
        excess_blue += std::max(texel.b - texel.r, 0);
    }
    constexpr std::uint64_t least_in_normals = 32; // a flat normal map has 127
    return excess_blue < least_in_normals * texels(image).size();
}

Image normals_from_heights(const Image& heights) {
    // MTL gives no unit. From black to white is taken as 1% of the texture's width.
    const uvec2 size = heights.size;
    const vec2 slope_per_step = 0.01F * vec2(size) / (2 * 255.0F);
    return paint(size, [&](uvec2 pixel) {
        const auto height = [&](int right, int down) {
            return stretched(&heights, (pixel + size + uvec2(right, down)) % size, size).g;
        };
        const vec2 downhill(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1));
        return Texel(glm::normalize(vec3(downhill * slope_per_step, 1)) * 127.5F + 127.99F, 255);
    });
}

} // namespace tessera::obj
