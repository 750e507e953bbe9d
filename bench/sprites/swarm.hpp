#pragma once

#include "tessera/assets/image.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <random>

namespace tessera::bench {

inline constexpr uvec2 screen{1920, 1080};
inline constexpr std::uint32_t sprite_side = 16;

/// Sprites that move in straight lines and wrap round the screen. Every side draws the same ones.
class Swarm {
public:
    explicit Swarm(std::size_t count) : paths_(count) {
        std::minstd_rand engine;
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
        return (travelled - vec2(ivec2(travelled))) * vec2(screen - sprite_side);
    }

private:
    std::vector<vec4> paths_;
};

/// A disc that fades outwards and is nowhere opaque, so that every pixel has to be blended.
[[nodiscard]] inline Image sprite_image(std::uint32_t variant) {
    Image image = Image::blank(uvec2(sprite_side));
    for (std::uint32_t index = 0; index < sprite_side * sprite_side; ++index) {
        const uvec2 pixel(index % sprite_side, index / sprite_side);
        const vec2 place = (vec2(pixel) + 0.5F) / static_cast<float>(sprite_side);
        image.set(pixel, {place, static_cast<float>(variant) / 8, 0.75F - glm::distance(place, vec2(0.5F))});
    }
    return image;
}

/// The median time of `frame(n)`, after two calls to warm up. `n` counts down to 0.
[[nodiscard]] inline double median_milliseconds(int frames, const std::function<void(int)>& frame) {
    std::vector<double> times;
    for (int left = frames + 1; left >= 0; --left) {
        const auto start = std::chrono::steady_clock::now();
        frame(left);
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin() + 2, times.end());
    return times[2 + frames / 2];
}

struct Timing {
    double milliseconds = 0;
    Image picture;
    double compositor_milliseconds = 0;
};

/// One texture, on the device that SDL prefers.
[[nodiscard]] Timing time_sdl(const Swarm& swarm, int frames);

} // namespace tessera::bench
