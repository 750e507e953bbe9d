#include "tessera/core/math.hpp"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>

namespace tessera {

dvec3 Bounds::corner(unsigned index) const {
    return glm::mix(min, max, glm::bvec3(index & 1U, index & 2U, index & 4U));
}

Bounds Bounds::transformed(const dmat4& transform) const {
    if (empty()) {
        return {};
    }
    const dvec3 middle = transform * glm::dvec4(center(), 1);
    const dvec3 half = size() * 0.5;
    const dvec3 reach =
        glm::abs(transform[0]) * half.x + glm::abs(transform[1]) * half.y + glm::abs(transform[2]) * half.z;
    return {middle - reach, middle + reach};
}

dmat4 compose(const dvec3& position, const quat& rotation, const vec3& scale) {
    const mat3 axes = glm::mat3_cast(rotation);
    return {glm::dvec4(axes[0] * scale.x, 0), glm::dvec4(axes[1] * scale.y, 0),
            glm::dvec4(axes[2] * scale.z, 0), glm::dvec4(position, 1)};
}

quat look_along(const vec3& direction, const vec3& up) {
    const vec3 forward = glm::normalize(direction);
    if (glm::length(glm::cross(forward, glm::normalize(up))) > 1e-2F) {
        return glm::normalize(glm::quatLookAtRH(forward, glm::normalize(up)));
    }
    // Looking along `up` leaves the roll open. Take the one reached by tilting from the default view.
    const vec3 other_up = glm::abs(forward.y) > 0.5F ? vec3(0, 0, forward.y) : vec3(0, 1, 0);
    return glm::normalize(glm::quatLookAtRH(forward, other_up));
}

vec3 srgb_to_linear(const vec3& encoded) {
    return glm::convertSRGBToLinear(encoded);
}

vec3 linear_to_srgb(const vec3& linear) {
    return glm::convertLinearToSRGB(linear, 2.4F);
}

} // namespace tessera
