#include "tessera/render/camera.hpp"

#include "tessera/core/error.hpp"
#include "tessera/core/pose.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace tessera {
namespace {

/// Between a camera that looks along -Z with +Y up and one that looks along +Z with +Y down, either way.
glm::dmat3 turned_over(const glm::dmat3& axes) {
    return {axes[0], -axes[1], -axes[2]};
}

} // namespace

Projection Projection::from_intrinsics(const Intrinsics& intrinsics, uvec2 size) {
    if (!(intrinsics.fx > 0 && intrinsics.fy > 0)) {
        throw Error("the focal lengths fx and fy must be above 0");
    }
    return {.fov_degrees = static_cast<float>(glm::degrees(2 * std::atan(size.y / intrinsics.fy / 2))),
            .shift = (glm::dvec2(intrinsics.cx, intrinsics.cy) + 0.5) / glm::dvec2(size) - 0.5,
            .stretch = static_cast<float>(intrinsics.fx / intrinsics.fy)};
}

Intrinsics Projection::intrinsics(uvec2 size) const {
    const double fy =
        size.y / (ortho_height > 0 ? ortho_height : 2 * std::tan(glm::radians<double>(fov_degrees) / 2));
    const glm::dvec2 center = glm::dvec2(size) * (glm::dvec2(shift) + 0.5) - 0.5;
    return {fy * stretch, fy, center.x, center.y};
}

Viewpoint Viewpoint::from_pose(const dmat4& pose, const Projection& projection) {
    if (glm::transpose(pose)[3] != glm::dvec4(0, 0, 0, 1)) {
        throw Error("a pose's last row must be 0,0,0,1, with the position in its last column");
    }
    constexpr double tolerance = 0.01; // allows for a matrix that was printed with three decimals
    const glm::dmat3 axes(pose);
    const glm::dmat3 error = glm::transpose(axes) * axes - glm::dmat3(1);
    if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < tolerance) ||
        glm::determinant(axes) < 0) {
        throw Error("a pose must be a rotation and a translation, with no scale, shear or mirroring");
    }
    return {pose[3], quat(glm::normalize(glm::quat_cast(turned_over(axes)))), projection};
}

dmat4 Viewpoint::pose() const {
    dmat4 matrix(turned_over(glm::mat3_cast(glm::normalize(glm::dquat(rotation)))));
    matrix[3] = {position, 1};
    return matrix;
}

Viewpoint Viewpoint::looking_at(const dvec3& eye, const dvec3& target, const Projection& projection) {
    return {eye, Pose::looking_at(eye, target).rotation, projection};
}

Viewpoint Viewpoint::framing(const Bounds& bounds, uvec2 size, const Projection& projection,
                             const vec3& from) {
    const bool has_extent = !bounds.empty() && glm::length(bounds.size()) > 0;
    const Bounds box = has_extent ? bounds : Bounds{dvec3(-0.5), dvec3(0.5)};
    Viewpoint viewpoint{.rotation = look_along(-from), .projection = projection};
    const glm::dmat3 axes = glm::mat3_cast(viewpoint.rotation);

    constexpr double fill = 0.95;
    const glm::dvec2 aspect(static_cast<double>(size.x) / size.y / projection.stretch * fill, fill);
    const glm::dvec2 slopes = aspect * std::tan(glm::radians<double>(projection.fov_degrees) / 2);
    double distance = 0;
    double half_height = 0;
    for (unsigned index = 0; index < 8; ++index) {
        const dvec3 corner = (box.corner(index) - box.center()) * axes;
        const glm::dvec2 aside = glm::abs(glm::dvec2(corner));
        distance = std::max({distance, corner.z + aside.x / slopes.x, corner.z + aside.y / slopes.y});
        half_height = std::max({half_height, aside.x / aspect.x, aside.y / aspect.y});
    }
    distance = std::max(distance, 0.51 * glm::length(box.size())); // never inside
    viewpoint.position = box.center() + axes[2] * distance;
    viewpoint.projection.near = static_cast<float>(distance * 1e-4);
    viewpoint.projection.ortho_height = projection.ortho_height > 0 ? static_cast<float>(2 * half_height) : 0;
    return viewpoint;
}

} // namespace tessera
