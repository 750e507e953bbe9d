#pragma once

#include "tessera/render/commands.hpp"

namespace tessera {

namespace render {
struct Recording;
}

/// Valid until its queue is cleared.
using GroupId = Handle<GroupCommand>;

/// The commands of one frame. It needs no device, and keeps its memory when it is cleared.
///
/// Five parts are drawn in turn: global Z below 0, opaque 3D, transparent 3D from far to near, 2D at global
/// Z 0, and global Z above 0. Ties keep the order in which they were added.
class RenderQueue {
public:
    RenderQueue();
    RenderQueue(RenderQueue&&) noexcept;
    RenderQueue& operator=(RenderQueue&&) noexcept;
    ~RenderQueue();

    /// Starts a frame, with `background` behind everything.
    void clear(Color background = no_color);

    /// The short form of a 2D Triangles command.
    void add(const Quad& quad, const Paint& paint = {}, float global_z = 0);
    void add(const TrianglesCommand& command);
    void add(const BatchCommand& command);
    void add(const PrimitiveCommand& command);
    void add(const MeshCommand& command);
    void add(CustomCommand command);
    /// Adds an empty group, to be filled at any time between push(id) and pop().
    GroupId add(const GroupCommand& command);

    /// Adds the contents of queues that other threads have filled, one after the other. They may hold only
    /// 2D quads and triangles with no shader.
    void append(std::span<const RenderQueue* const> parts);

    void push(GroupId group);
    /// Adds a group and pushes it.
    GroupId push(const GroupCommand& command);
    void pop();
    /// Where to draw the shape that clips a group with a stencil.
    [[nodiscard]] GroupId stencil_of(GroupId group) const;

    [[nodiscard]] const render::Recording& recording() const { return *recording_; }

private:
    std::unique_ptr<render::Recording> recording_;
};

} // namespace tessera
