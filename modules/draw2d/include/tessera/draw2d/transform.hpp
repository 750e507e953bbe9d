#pragma once

#include "tessera/render/commands.hpp"

/// 2D is measured in pixels with +Y down, and angles are radians, clockwise.
namespace tessera {

struct Transform2D {
    vec2 x{1, 0};
    vec2 y{0, 1};
    vec2 origin{0};

    /// Scales, then rotates, then moves.
    [[nodiscard]] static Transform2D from(vec2 position, float rotation = 0, vec2 scale = vec2(1)) {
        const vec2 turn = rotation == 0 ? vec2(1, 0) : vec2(std::cos(rotation), std::sin(rotation));
        return {turn * scale.x, vec2(-turn.y, turn.x) * scale.y, position};
    }

    [[nodiscard]] vec2 operator*(vec2 point) const { return x * point.x + y * point.y + origin; }
    [[nodiscard]] Transform2D operator*(const Transform2D& inner) const {
        return {x * inner.x.x + y * inner.x.y, x * inner.y.x + y * inner.y.y, *this * inner.origin};
    }

    [[nodiscard]] float determinant() const { return x.x * y.y - x.y * y.x; }
    /// How many times longer it makes things, on average over directions.
    [[nodiscard]] float zoom() const { return std::sqrt(std::abs(determinant())); }
    [[nodiscard]] bool is_upright() const { return x.y == 0 && y.x == 0; }

    [[nodiscard]] Transform2D inverse() const {
        const Transform2D linear{vec2(y.y, -x.y) / determinant(), vec2(-y.x, x.x) / determinant()};
        return {linear.x, linear.y, -(linear * origin)};
    }

    /// The box around a transformed rectangle.
    [[nodiscard]] Rect bounds(const Rect& rect) const {
        const vec2 size = glm::abs(x * rect.size.x) + glm::abs(y * rect.size.y);
        return {*this * (rect.position + rect.size / 2.0F) - size / 2.0F, size};
    }

    [[nodiscard]] mat4 to_matrix() const {
        return {vec4(x, 0, 0), vec4(y, 0, 0), vec4(0, 0, 1, 0), vec4(origin, 0, 1)};
    }
};

struct Camera2D {
    vec2 center{0}; ///< the point in the middle of the picture
    float zoom = 1;
    float rotation = 0;

    /// From the world to the pixels of a picture of `size`. Its inverse finds what a pixel shows.
    [[nodiscard]] Transform2D view(vec2 size) const {
        return Transform2D::from(size / 2.0F, -rotation, vec2(zoom)) * Transform2D::from(-center);
    }
};

} // namespace tessera
