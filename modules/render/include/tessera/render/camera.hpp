#pragma once

#include "tessera/core/math.hpp"

namespace tessera {

/// A pinhole camera in pixels, as OpenCV has it: the centre of the top-left pixel is (0, 0), and y points
/// down.
struct Intrinsics {
    double fx = 0;
    double fy = 0;
    double cx = 0;
    double cy = 0;
};

struct Projection {
    float fov_degrees = 45; ///< vertical
    float ortho_height = 0; ///< above 0, the view is orthographic and this many metres high
    /// Depth is reversed and a float, so a close near plane costs no precision.
    float near = 0.001F;
    float far = std::numeric_limits<float>::infinity();
    vec2 shift{0};     ///< moves the picture right and down, in widths and heights: an off-centre projection
    float stretch = 1; ///< widens the picture: fx / fy

    [[nodiscard]] static Projection from_intrinsics(const Intrinsics& intrinsics, uvec2 size);
    /// For an orthographic view, fx and fy are pixels per metre.
    [[nodiscard]] Intrinsics intrinsics(uvec2 size) const;
};

/// A projection at a place, looking along its -Z.
struct Viewpoint {
    dvec3 position{0};
    quat rotation{1, 0, 0, 0};
    Projection projection;

    [[nodiscard]] static Viewpoint looking_at(const dvec3& eye, const dvec3& target,
                                              const Projection& projection = {});
    /// From camera to world, with the camera's axes as OpenCV has them: +X right, +Y down and +Z forward.
    /// Throws unless it is a rotation and a translation.
    [[nodiscard]] static Viewpoint from_pose(const dmat4& pose, const Projection& projection = {});
    [[nodiscard]] dmat4 pose() const;
    /// Shows all of `bounds`, at any scale, in a picture of `size`. `from` points from them to the camera.
    [[nodiscard]] static Viewpoint framing(const Bounds& bounds, uvec2 size,
                                           const Projection& projection = {},
                                           const vec3& from = {0.45F, 0.3F, 1});
};

} // namespace tessera
