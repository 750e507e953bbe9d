#pragma once

#include "tessera/scene/scene.hpp"

namespace tessera::scene {

/// Keeps a registry's transforms linked, and a set of instances in step with its mesh renderers.
/// No world matrix is stored: a moved entity's is composed on the way down from its root.
class Hierarchy {
public:
    Hierarchy(EntityRegistry& registry, InstanceSet& instances);
    ~Hierarchy() = default;
    Hierarchy(const Hierarchy&) = delete;
    Hierarchy& operator=(const Hierarchy&) = delete;

    [[nodiscard]] Transform& at(Entity entity) const;
    [[nodiscard]] Transform* find(Entity entity) const {
        return transforms_.contains(entity) ? &transforms_.get(entity) : nullptr;
    }
    void set_parent(Entity child, Entity parent);
    [[nodiscard]] dmat4 world_matrix(Entity entity) const;

    /// Safe to call from several threads at once.
    void mark_moved(const Transform& transform);
    [[nodiscard]] bool has_changes() const { return any_moved_ != 0; }
    /// Gives the instances of all that moved, and of their descendants, their new transforms.
    void update();

private:
    static constexpr std::size_t page_entities = 1024;

    void on_transform_added(Entity entity);
    void on_transform_removed(Entity entity);
    void on_renderer_changed(Entity entity);
    void remove_instance(Entity entity);

    void detach(Transform& child);
    [[nodiscard]] bool has_moved_ancestor(const Transform& transform) const;
    void update_page(std::span<const Transform* const> page);
    void update_subtree(const Transform& root, const dmat4& root_matrix);

    EntityRegistry& registry_;
    EntityRegistry::storage_for_type<Transform>& transforms_;
    InstanceSet& instances_;
    std::vector<const Transform*> moved_; ///< by entity index; null if it has not moved
    std::vector<std::uint8_t> moved_pages_;
    std::uint8_t any_moved_ = 0;
};

} // namespace tessera::scene
