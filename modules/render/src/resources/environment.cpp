#include "passes/filters.hpp"
#include "tessera/render/lighting.hpp"

namespace tessera {
namespace {

/// Just under the largest value of both the panorama's format and the cubes'.
constexpr float max_radiance = 65000;

/// Negative values and NaNs, which filtered EXR files do contain, become 0.
vec3 radiance_at(const Image& image, std::size_t index) {
    if (image.format == PixelFormat::rgba8) {
        return srgb_to_linear(image.at({index % image.size.x, index / image.size.x}));
    }
    vec3 color;
    std::memcpy(&color, &image.bytes[index * sizeof(vec4)], sizeof color);
    const auto clean = [](float value) { return value > 0 && value < 1e30F ? value : 0; };
    return {clean(color.r), clean(color.g), clean(color.b)};
}

/// VK_FORMAT_E5B9G9R9_UFLOAT_PACK32: three 9-bit mantissas, scaled by 2^(exponent - 24).
std::uint32_t encode_shared_exponent(const vec3& color) {
    const float largest = std::max({color.r, color.g, color.b, 0x1p-16F}) * (1 + 0x1p-9F); // as if rounded up
    const std::uint32_t exponent = (std::bit_cast<std::uint32_t>(largest) >> 23U) - 127 + 16;
    const uvec3 mantissas(color * std::bit_cast<float>((127 + 24 - exponent) << 23U) + 0.5F);
    return exponent << 27U | mantissas.b << 18U | mantissas.g << 9U | mantissas.r;
}

} // namespace

Environment::Environment(const std::shared_ptr<render::Store>& store, const Image& panorama) : store_(store) {
    images_.panorama = gpu::Image(store->device, {.name = "panorama",
                                                  .size = panorama.size,
                                                  .format = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
                                                  .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    const std::size_t count = std::size_t{panorama.size.x} * panorama.size.y;
    if (panorama.bytes.size() != count * (panorama.format == PixelFormat::rgba8 ? 4 : sizeof(vec4))) {
        throw Error("an environment's image has the wrong number of bytes for its size");
    }
    float peak = 0;
    double total = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const vec3 color = radiance_at(panorama, index);
        const float brightest = std::max({color.r, color.g, color.b});
        peak = std::max(peak, brightest);
        total += brightest;
    }
    images_.scale = std::max(peak / max_radiance, 1.0F);

    const std::span<std::byte> staging = store->uploads.upload(store->uploads.import(images_.panorama));
    parallel_ranges(count, 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const std::uint32_t texel = encode_shared_exponent(radiance_at(panorama, index) / images_.scale);
            std::memcpy(&staging[index * sizeof texel], &texel, sizeof texel);
        }
    });
    render::filter_environment(*store, images_, peak > 16 * total / static_cast<double>(count));
    store->add_upload(staging.size());
}

std::uint64_t Environment::gpu_bytes() const {
    return render::image_bytes(images_.panorama) + render::image_bytes(images_.specular) +
           render::image_bytes(images_.irradiance) + images_.table.size();
}

} // namespace tessera
