#include "hierarchy.hpp"

#include "tessera/core/parallel.hpp"

namespace tessera {

Pose& Transform::edit() {
    if (hierarchy_ != nullptr) {
        hierarchy_->mark_moved(*this);
    }
    return pose_;
}

namespace scene {

Hierarchy::Hierarchy(EntityRegistry& registry, InstanceSet& instances)
    : registry_(registry), transforms_(registry.storage<Transform>()), instances_(instances) {
    registry.on_construct<Transform>().connect<&Hierarchy::on_transform_added>(*this);
    registry.on_destroy<Transform>().connect<&Hierarchy::on_transform_removed>(*this);
    registry.on_construct<MeshRenderer>().connect<&Hierarchy::on_renderer_changed>(*this);
    registry.on_update<MeshRenderer>().connect<&Hierarchy::on_renderer_changed>(*this);
    registry.on_destroy<MeshRenderer>().connect<&Hierarchy::remove_instance>(*this);
}

Transform& Hierarchy::at(Entity entity) const {
    if (!transforms_.contains(entity)) {
        throw Error("the entity was destroyed, or has no Transform");
    }
    return transforms_.get(entity);
}

void Hierarchy::on_transform_added(Entity entity) {
    Transform& transform = transforms_.get(entity);
    transform.self_ = entity;
    transform.hierarchy_ = this;
    moved_.resize(std::max<std::size_t>(moved_.size(), entt::to_entity(entity) + 1));
    moved_pages_.resize(divide_up(moved_.size(), page_entities));
    if (registry_.all_of<MeshRenderer>(entity)) {
        on_renderer_changed(entity);
    }
}

void Hierarchy::on_transform_removed(Entity entity) {
    Transform& transform = transforms_.get(entity);
    remove_instance(entity);
    detach(transform);
    while (!transform.children_.empty()) {
        set_parent(transform.children_.back(), entt::null);
    }
    moved_[entt::to_entity(entity)] = nullptr;
}

void Hierarchy::on_renderer_changed(Entity entity) {
    Transform& transform = registry_.get_or_emplace<Transform>(entity);
    remove_instance(entity);
    const MeshRenderer& renderer = registry_.get<MeshRenderer>(entity);
    if (renderer.geometry && renderer.visible) {
        transform.instance_ = instances_.add({.geometry = renderer.geometry,
                                              .material = renderer.material,
                                              .id = Scene::id_of(entity),
                                              .casts_shadows = renderer.casts_shadows,
                                              .object_id = Scene::object_id_of(entity, renderer)});
        mark_moved(transform);
    }
}

void Hierarchy::remove_instance(Entity entity) {
    if (transforms_.contains(entity) && transforms_.get(entity).instance_) {
        instances_.remove(std::exchange(transforms_.get(entity).instance_, {}));
    }
}

void Hierarchy::detach(Transform& child) {
    if (child.parent_ != entt::null) {
        std::vector<Entity>& siblings = transforms_.get(std::exchange(child.parent_, entt::null)).children_;
        siblings[child.place_in_parent_] = siblings.back();
        transforms_.get(siblings.back()).place_in_parent_ = child.place_in_parent_;
        siblings.pop_back();
    }
}

void Hierarchy::set_parent(Entity child, Entity parent) {
    Transform& transform = at(child);
    for (Entity ancestor = parent; ancestor != entt::null; ancestor = at(ancestor).parent_) {
        if (ancestor == child) {
            throw Error("an entity cannot be the child of itself or of its own descendant: that is a cycle");
        }
        if (transform.children_.empty() && transforms_.contains(parent)) {
            break; // a leaf is nobody's ancestor, which keeps building a long chain linear
        }
    }
    detach(transform);
    if (parent != entt::null) {
        std::vector<Entity>& siblings = at(parent).children_;
        transform.parent_ = parent;
        transform.place_in_parent_ = static_cast<std::uint32_t>(siblings.size());
        siblings.push_back(child);
    }
    mark_moved(transform);
}

dmat4 Hierarchy::world_matrix(Entity entity) const {
    dmat4 matrix = at(entity).pose_.matrix();
    for (Entity ancestor = at(entity).parent_; ancestor != entt::null; ancestor = at(ancestor).parent_) {
        matrix = at(ancestor).pose_.matrix() * matrix;
    }
    return matrix;
}

void Hierarchy::mark_moved(const Transform& transform) {
    const std::size_t index = entt::to_entity(transform.self_);
    moved_[index] = &transform;
    raise_flag(moved_pages_[index / page_entities]);
    raise_flag(any_moved_);
}

bool Hierarchy::has_moved_ancestor(const Transform& transform) const {
    Entity ancestor = transform.parent_;
    while (ancestor != entt::null && moved_[entt::to_entity(ancestor)] == nullptr) {
        ancestor = transforms_.get(ancestor).parent_;
    }
    return ancestor != entt::null;
}

void Hierarchy::update_subtree(const Transform& root, const dmat4& root_matrix) {
    constexpr std::size_t many_children = 2048;
    std::vector<std::pair<const Transform*, dmat4>> stack; // not recursion, because a chain may be very long
    const auto visit = [&](const Transform& transform, const dmat4& matrix) {
        if (transform.instance_) {
            instances_.set_transform(transform.instance_, matrix);
        }
        if (!transform.children_.empty()) {
            stack.emplace_back(&transform, matrix);
        }
    };
    for (visit(root, root_matrix); !stack.empty();) {
        const auto [parent, matrix] = stack.back();
        stack.pop_back();
        const std::span<const Entity> children = parent->children_;
        if (children.size() <= many_children) {
            for (const Entity child : children) {
                visit(at(child), matrix * at(child).pose_.matrix());
            }
            continue;
        }
        parallel_ranges(children.size(), many_children,
                        [&, &above = matrix](std::size_t begin, std::size_t end) {
                            for (const Entity child : children.subspan(begin, end - begin)) {
                                update_subtree(at(child), above * at(child).pose_.matrix());
                            }
                        });
    }
}

void Hierarchy::update_page(std::span<const Transform* const> page) {
    Entity parent = entt::null; // siblings are usually created together, so the last parent is kept
    dmat4 parent_matrix(1);
    for (const Transform* transform : page) {
        if (transform == nullptr || has_moved_ancestor(*transform)) {
            continue;
        }
        if (transform->parent_ == entt::null) {
            update_subtree(*transform, transform->pose_.matrix());
            continue;
        }
        if (transform->parent_ != parent) {
            parent = transform->parent_;
            parent_matrix = world_matrix(parent);
        }
        update_subtree(*transform, parent_matrix * transform->pose_.matrix());
    }
}

void Hierarchy::update() {
    if (std::exchange(any_moved_, 0) == 0) {
        return;
    }
    std::vector<std::span<const Transform*>> pages;
    for (std::size_t page = 0; page < moved_pages_.size(); ++page) {
        if (std::exchange(moved_pages_[page], 0) != 0) {
            const std::size_t first = page * page_entities;
            pages.push_back(std::span(moved_).subspan(first, std::min(page_entities, moved_.size() - first)));
        }
    }
    parallel_for(pages.size(), [&](std::size_t index) { update_page(pages[index]); });
    parallel_ranges(pages.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            std::ranges::fill(pages[index], nullptr);
        }
    });
}

} // namespace scene
} // namespace tessera
