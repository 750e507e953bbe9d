#pragma once

#include <tessera/app/input.hpp>
#include <tessera/scene/transform.hpp>
#include <tessera/voxel/queries.hpp>

namespace tessera::sandbox {

/// A body that walks, swims or flies.
class Player {
public:
    /// On open ground near the origin.
    [[nodiscard]] static Player spawn(const voxel::World& world);

    void turn(vec2 radians);
    void look_at(const dvec3& target);
    void move(const voxel::World& world, const Input& input, double seconds);

    [[nodiscard]] Pose pose() const;
    [[nodiscard]] dvec3 forward() const { return pose().rotation * vec3(0, 0, -1); }
    [[nodiscard]] Bounds body() const;

    dvec3 eye{0};
    double yaw = 0;   ///< radians to the left of -Z
    double pitch = 0; ///< and upwards
    bool flying = false;

private:
    [[nodiscard]] dvec3 steering(const Input& input) const;

    dvec3 velocity_{0};
    bool on_ground_ = false;
    bool against_wall_ = false;
};

[[nodiscard]] bool is_in_liquid(const voxel::World& world, const dvec3& point);

} // namespace tessera::sandbox
