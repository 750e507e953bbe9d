#pragma once

#include "arena.hpp"
#include "planner.hpp"

#include <map>

namespace tessera::graph {

/// A frame while it is described and recorded. The planner sees the nodes; the rest is for the device.
struct Frame {
    struct Resource {
        std::optional<gpu::ImageDesc> image_desc; ///< only of a transient image
        std::uint64_t buffer_size = 0;
        gpu::Buffer buffer;
        gpu::Image image;

        [[nodiscard]] gpu::SyncState& sync() const { return image ? image.sync() : buffer.sync(); }
    };

    struct Callbacks {
        Shaders shaders = Shaders::compute;
        std::function<void()> before_recording;
        std::function<void(const Recorder&)> record;
        std::function<void(gpu::Ticket)> after_submission;
    };

    Arena arena;                                              ///< first, so that it outlives what lives in it
    std::vector<std::unique_ptr<void, void (*)(void*)>> held; ///< what the callbacks refer to
    std::uint32_t number = 0;
    std::vector<PassNode> passes;
    std::vector<Callbacks> callbacks; ///< by pass
    std::vector<ResourceNode> nodes;
    std::vector<Resource> resources; ///< by node
    std::pmr::map<const gpu::SyncState*, std::uint32_t> imports{&arena};
    std::vector<gpu::Buffer> staging; ///< the last has room from `staging_used` on
    std::uint64_t staging_used = 0;
    gpu::FrameSemaphores semaphores;

    /// Empties the frame for the next one, and keeps its memory.
    void clear();

    /// The index behind an id, which must be of this frame.
    template <typename Tag>
    [[nodiscard]] std::uint32_t index_of(Id<Tag> id) const {
        check_current(id.frame);
        return id.index;
    }

private:
    void check_current(std::uint32_t frame) const;
};

} // namespace tessera::graph
