#pragma once

#include <glm/common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/trigonometric.hpp>

#include <cstdint>
#include <limits>

/// Space is right-handed with +Y up, in metres. Cameras and lights point along their -Z. Colours are
/// linear unless a name says otherwise.
namespace tessera {

using glm::dmat4;
using glm::dvec3;
using glm::ivec2;
using glm::mat3;
using glm::mat4;
using glm::quat;
using glm::uvec2;
using glm::uvec3;
using glm::vec2;
using glm::vec3;
using glm::vec4;

/// An axis-aligned box, empty by default. Doubles keep it exact far from the origin.
struct Bounds {
    dvec3 min{std::numeric_limits<double>::infinity()};
    dvec3 max{-std::numeric_limits<double>::infinity()};

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] dvec3 center() const { return (min + max) * 0.5; }
    [[nodiscard]] dvec3 size() const { return max - min; }
    /// Bits 0, 1 and 2 of `index` choose the maximum in x, y and z.
    [[nodiscard]] dvec3 corner(unsigned index) const;
    [[nodiscard]] Bounds transformed(const dmat4& transform) const;

    void include(const dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void include(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
};

struct Sphere {
    vec3 center{0};
    float radius = 0;
};

/// The matrix that scales, then rotates, then translates.
[[nodiscard]] dmat4 compose(const dvec3& position, const quat& rotation = {1, 0, 0, 0},
                            const vec3& scale = vec3(1));

/// The rotation that points -Z along `direction`, with +Y as near to `up` as it can be.
[[nodiscard]] quat look_along(const vec3& direction, const vec3& up = {0, 1, 0});

[[nodiscard]] vec3 srgb_to_linear(const vec3& encoded);
[[nodiscard]] vec3 linear_to_srgb(const vec3& linear);

template <typename T>
[[nodiscard]] constexpr T divide_up(T value, T divisor) {
    return (value + (divisor - T(1))) / divisor;
}

} // namespace tessera
