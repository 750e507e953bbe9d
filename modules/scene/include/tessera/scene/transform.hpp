#pragma once

#include "tessera/core/pose.hpp"
#include "tessera/render/camera.hpp"
#include "tessera/render/instances.hpp"

#include <entt/entity/entity.hpp>

namespace tessera {

/// 64 bits wide, because EnTT's default type runs out just above a million entities.
enum class Entity : std::uint64_t {};

namespace scene {
class Hierarchy;
}

/// An entity's pose and its place in the hierarchy. The setters note the change, so that the scene recomputes
/// only what moved. Several threads may call them at once, for different entities.
class Transform {
public:
    explicit Transform(const Pose& pose = {}) : pose_(pose) {}
    Transform(const Transform&) = delete;
    Transform& operator=(const Transform&) = delete;
    ~Transform() = default;

    [[nodiscard]] const Pose& pose() const { return pose_; }
    void set_pose(const Pose& pose) { edit() = pose; }
    void set_position(const dvec3& position) { edit().position = position; }
    void set_rotation(const quat& rotation) { edit().rotation = rotation; }
    void set_scale(const vec3& scale) { edit().scale = scale; }

    /// entt::null for a root. Scene::set_parent() changes it.
    [[nodiscard]] Entity parent() const { return parent_; }
    /// In no particular order.
    [[nodiscard]] std::span<const Entity> children() const { return children_; }

private:
    friend class scene::Hierarchy;

    Pose& edit();

    Pose pose_;
    Entity self_ = entt::null;
    Entity parent_ = entt::null;
    std::uint32_t place_in_parent_ = 0;
    InstanceSet::Id instance_; ///< its MeshRenderer's, kept here so that moving needs no second look-up
    scene::Hierarchy* hierarchy_ = nullptr;
    std::vector<Entity> children_;
};

} // namespace tessera
