#include "tessera/draw2d/nodes.hpp"

#include <algorithm>
#include <typeinfo>
#include <utility>

namespace tessera {
namespace {

/// A sprite with no children runs none of a user's code.
bool is_simple(const Node2D& node) {
    return node.children().empty() &&
           (typeid(node) == typeid(Sprite) || typeid(node) == typeid(AnimatedSprite));
}

} // namespace

void Node2D::Children::sort() {
    if (!std::exchange(sorted, true)) {
        std::ranges::stable_sort(nodes, {}, &Node2D::local_z_);
        std::ranges::transform(nodes, simple.begin(), [](const auto& node) { return is_simple(*node); });
    }
}

void Node2D::Children::draw(std::size_t begin, std::size_t end, Canvas& canvas) const {
    while (begin < end) {
        const auto rest = std::span(simple).first(end).subspan(begin);
        const std::size_t run = std::ranges::find(rest, 0) - rest.begin();
        if (run == 0) {
            nodes[begin++]->draw(canvas);
            continue;
        }
        canvas.in_parallel(run, [first = &nodes[begin]](Canvas& part, std::size_t from, std::size_t to) {
            std::for_each(first + from, first + to, [&](const auto& node) { node->draw(part); });
        });
        begin += run;
    }
}

Node2D& Node2D::adopt(std::unique_ptr<Node2D> child) {
    if (!child) {
        throw Error("a node cannot adopt nothing");
    }
    if (!children_) {
        children_ = std::make_unique<Children>();
    }
    auto& [nodes, simple, sorted] = *children_;
    if (parent_ != nullptr && is_simple(*this)) {
        parent_->children_->sorted = false;
    }
    simple.push_back(is_simple(*child) ? 1 : 0);
    sorted = sorted && (nodes.empty() || nodes.back()->local_z_ <= child->local_z_);
    child->parent_ = this;
    return *nodes.emplace_back(std::move(child));
}

std::unique_ptr<Node2D> Node2D::detach() {
    if (parent_ == nullptr) {
        throw Error("a node with no parent cannot be detached");
    }
    auto& [siblings, simple, sorted] = *std::exchange(parent_, nullptr)->children_;
    const auto place = std::ranges::find(siblings, this, &std::unique_ptr<Node2D>::get);
    std::unique_ptr<Node2D> self = std::move(*place);
    simple.erase(simple.begin() + (place - siblings.begin()));
    siblings.erase(place);
    return self;
}

std::span<const std::unique_ptr<Node2D>> Node2D::children() const {
    return children_ ? children_->nodes : std::span<const std::unique_ptr<Node2D>>();
}

void Node2D::set_local_z(int z) {
    if (std::exchange(local_z_, z) != z && parent_ != nullptr) {
        parent_->children_->sorted = false;
    }
}

Transform2D Node2D::to_world() const {
    return parent_ != nullptr ? parent_->to_world() * to_parent() : to_parent();
}

void Node2D::update(float seconds) {
    // By index, and children first, so that a node can add siblings or destroy itself in on_update().
    for (std::size_t index = 0; index < children().size();) {
        Node2D* child = children()[index].get();
        child->update(seconds);
        index += index < children().size() && children()[index].get() == child ? 1 : 0;
    }
    on_update(seconds);
}

void Node2D::draw(Canvas& canvas) {
    if (!visible) {
        return;
    }
    const Canvas::State outer = canvas.state;
    canvas.state.transform = outer.transform * to_parent();
    canvas.state.opacity *= opacity;
    canvas.state.global_z = global_z != 0 ? global_z : outer.global_z;
    draw_contents(canvas);
    canvas.state = outer;
}

void Node2D::draw(Canvas& canvas, const Camera2D& camera) {
    const Transform2D outer = canvas.state.transform;
    canvas.state.transform = outer * camera.view(canvas.size());
    draw(canvas);
    canvas.state.transform = outer;
}

void Node2D::draw_contents(Canvas& canvas) {
    if (!children_) {
        on_draw(canvas);
        return;
    }
    children_->sort();
    const auto& nodes = children_->nodes;
    const std::size_t behind = std::ranges::lower_bound(nodes, 0, {}, &Node2D::local_z_) - nodes.begin();
    children_->draw(0, behind, canvas);
    const Canvas::State own = canvas.state;
    on_draw(canvas);
    canvas.state = own;
    children_->draw(behind, nodes.size(), canvas);
}

} // namespace tessera
