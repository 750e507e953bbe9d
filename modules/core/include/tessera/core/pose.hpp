#pragma once

#include "tessera/core/math.hpp"

namespace tessera {

/// A place relative to a parent: scaled, then rotated, then moved.
struct Pose {
    dvec3 position{0};
    quat rotation{1, 0, 0, 0};
    vec3 scale{1};

    /// At `eye`, with -Z towards `target`. Throws if they are the same point.
    [[nodiscard]] static Pose looking_at(const dvec3& eye, const dvec3& target);
    [[nodiscard]] dmat4 matrix() const { return compose(position, rotation, scale); }

    bool operator==(const Pose&) const = default;
};

} // namespace tessera
