#include "water.hpp"

#include <numbers>

namespace tessera::sandbox {
namespace {

constexpr std::uint32_t side = 256;
constexpr float blocks_across = voxel::chunk_side;

/// A sum of waves that each fit the image a whole number of times, so that it tiles.
Image paint_normals() {
    constexpr float golden_angle = 2.39996F;
    std::array<vec2, 20> waves{};
    for (std::size_t index = 0; index < waves.size(); ++index) {
        const auto step = static_cast<float>(index);
        waves[index] = glm::round(vec2(std::cos(golden_angle * step), std::sin(golden_angle * step)) *
                                  (3 + 1.4F * step));
    }
    Image image = Image::blank(uvec2(side));
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const vec2 texel(index % side, index / side);
        vec2 slope(0);
        for (const vec2& wave : waves) {
            slope += 0.016F * glm::normalize(wave) *
                     std::cos(2 * std::numbers::pi_v<float> * glm::dot(wave, texel) / side + wave.x * wave.y);
        }
        image.set(texel, vec4(glm::normalize(vec3(slope, 1)) / 2.0F + 0.5F, 1));
    }
    return image;
}

} // namespace

Ripples::Ripples(Resources& resources, MaterialInstance& material)
    : material_(material), normals_(resources.create_texture(paint_normals(), ColorSpace::linear)) {
    drift(0);
}

void Ripples::drift(double seconds) {
    const vec2 offset = glm::fract(glm::dvec2(0.5, 0.3) * seconds / double{blocks_across});
    material_.set_map("normal_map",
                      {normals_, {.uv_set = 1, .scale = vec2(1 / blocks_across), .offset = offset}});
}

} // namespace tessera::sandbox
