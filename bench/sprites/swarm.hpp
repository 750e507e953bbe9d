#pragma once

#include "measure/measure.hpp"

#include <random>

namespace tessera::bench {

/// Square sprites that move in straight lines and wrap round the picture. Every side draws the same ones.
class Swarm {
public:
    Swarm(std::size_t count, std::uint32_t sprite_side) : side(sprite_side), paths_(count) {
        std::minstd_rand engine; // NOLINT(bugprone-random-generator-seed)
        std::uniform_real_distribution<float> unit;
        for (vec4& path : paths_) {
            path = {unit(engine), unit(engine), unit(engine) / 500, unit(engine) / 500};
        }
    }

    [[nodiscard]] std::size_t size() const { return paths_.size(); }

    /// Of its top left.
    [[nodiscard]] vec2 position(std::size_t sprite, int frame) const {
        const vec4& path = paths_[sprite];
        const vec2 travelled = vec2(path) + vec2(path.z, path.w) * static_cast<float>(frame);
        return (travelled - vec2(ivec2(travelled))) * vec2(picture_size - side);
    }

    std::uint32_t side;

private:
    std::vector<vec4> paths_;
};

/// A disc that fades outwards and is nowhere opaque, so that every pixel has to be blended.
[[nodiscard]] inline Image sprite_image(std::uint32_t side, std::uint32_t variant = 0) {
    Image image = Image::blank(uvec2(side));
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const uvec2 pixel(index % side, index / side);
        const vec2 place = (vec2(pixel) + 0.5F) / static_cast<float>(side);
        image.set(pixel, {place, static_cast<float>(variant) / 8, 0.75F - glm::distance(place, vec2(0.5F))});
    }
    return image;
}

} // namespace tessera::bench
