#pragma once

#include "support/render.hpp"
#include "tessera/render/compositor.hpp"

namespace tessera::test {

inline constexpr Color red_ink{255, 0, 0};
inline constexpr Color green_ink{0, 255, 0};
inline constexpr Color blue_ink{0, 0, 255};
inline constexpr Color black_ink{0, 0, 0};

[[nodiscard]] inline vec4 value_of(Color color) {
    return vec4(color.r, color.g, color.b, color.a) / 255.0F;
}

[[nodiscard]] inline bool holds(const Rect& rect, uvec2 pixel) {
    const vec2 offset = vec2(pixel) + 0.5F - rect.position;
    return offset.x >= 0 && offset.y >= 0 && offset.x < rect.size.x && offset.y < rect.size.y;
}

[[nodiscard]] inline Quad quad_over(const Rect& rect, Color color = {}, TexelRect source = {}) {
    const vec2 end = rect.position + rect.size;
    return {{{rect.position, {end.x, rect.position.y}, end, {rect.position.x, end.y}}}, source, color};
}

/// Pictures are 64 pixels square, like the part from -1 to 1 that the frame's camera sees.
class CompositorTest : public RenderTest {
protected:
    static constexpr uvec2 size{64};
    static constexpr Rect whole{vec2(0), vec2(64)};
    static constexpr std::array both_rasterisers{RasterMode::compute, RasterMode::hardware};

    [[nodiscard]] Color random_color() {
        const auto channel = [&] { return static_cast<std::uint8_t>(random(0, 255.9F)); };
        return {channel(), channel(), channel(), channel()};
    }

    /// Places shapes::quad() so that the camera sees it over `rect`.
    [[nodiscard]] static mat4 behind_pixels(const Rect& rect, float z) {
        const vec2 center = ((rect.position + rect.size / 2.0F) / 32.0F - 1.0F) * vec2(1, -1);
        return compose(vec3(center, z), unrotated, vec3(rect.size / 32.0F, 1));
    }

    Compositor compositor{renderer};
};

} // namespace tessera::test
