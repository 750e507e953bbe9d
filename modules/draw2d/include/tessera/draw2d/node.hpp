#pragma once

#include "tessera/draw2d/canvas.hpp"

namespace tessera {

/// A place in a 2D hierarchy, which owns its children. Derive from it to draw or to move.
///
/// Its position is where its anchor lies in its parent. It turns and scales about that point, and its
/// children's positions start there.
class Node2D {
public:
    Node2D() = default;
    virtual ~Node2D() = default;
    Node2D(const Node2D&) = delete;
    Node2D& operator=(const Node2D&) = delete;

    /// Makes a child, which stays at its address until it is removed.
    template <typename T = Node2D, typename... Arguments>
    T& add(Arguments&&... arguments) {
        return static_cast<T&>(adopt(std::make_unique<T>(std::forward<Arguments>(arguments)...)));
    }
    Node2D& adopt(std::unique_ptr<Node2D> child);
    /// Takes it from its parent; dropping the result destroys it. Not for use while the parent draws.
    std::unique_ptr<Node2D> detach();

    [[nodiscard]] Node2D* parent() const { return parent_; }
    [[nodiscard]] std::span<const std::unique_ptr<Node2D>> children() const;

    /// Orders siblings, with ties as they were. Those below 0 are drawn before their parent.
    void set_local_z(int z);
    [[nodiscard]] int local_z() const { return local_z_; }

    [[nodiscard]] Transform2D to_parent() const { return Transform2D::from(position, rotation, scale); }
    [[nodiscard]] Transform2D to_world() const;
    /// What it covers, in its own space.
    [[nodiscard]] Rect area() const { return {-anchor * size, size}; }

    /// These visit the whole subtree.
    void update(float seconds);
    void draw(Canvas& canvas);
    void draw(Canvas& canvas, const Camera2D& camera);

    vec2 position{0};
    float rotation = 0;
    vec2 scale{1};
    vec2 size{0};
    vec2 anchor{0};     ///< in fractions of the size, from the top left
    float opacity = 1;  ///< multiplies the parent's
    float global_z = 0; ///< 0 takes the parent's
    bool visible = true;

protected:
    virtual void on_update(float /*seconds*/) {}
    /// Draws the node itself. The canvas has its transform, opacity and global Z.
    virtual void on_draw(Canvas& /*canvas*/) {}
    /// Draws the node among its children. Override it to put something around them all.
    virtual void draw_contents(Canvas& canvas);

private:
    /// Apart from the node, because most nodes are leaves and their size is what a large tree costs.
    struct Children {
        std::vector<std::unique_ptr<Node2D>> nodes;
        std::vector<std::uint8_t> simple; ///< by node: whether any thread can draw it
        bool sorted = true;               ///< if not, `simple` is out of date too

        void sort();
        void draw(std::size_t begin, std::size_t end, Canvas& canvas) const;
    };

    int local_z_ = 0;
    Node2D* parent_ = nullptr;
    std::unique_ptr<Children> children_;
};

} // namespace tessera
