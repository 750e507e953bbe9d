#pragma once

#include "planner.hpp"

#include <unordered_map>

namespace tessera::graph {

/// A frame while it is described and recorded. The planner sees the nodes; the rest is for the device.
struct Frame {
    struct Resource {
        std::optional<gpu::ImageDesc> image_desc; ///< none for a buffer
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

    std::uint32_t number = 0;
    std::vector<PassNode> passes;
    std::vector<Callbacks> callbacks; ///< by pass
    std::vector<ResourceNode> nodes;
    std::vector<Resource> resources; ///< by node
    std::unordered_map<const gpu::SyncState*, std::uint32_t> imports;
    std::vector<gpu::Buffer> staging; ///< the last has room from `staging_used` on
    std::uint64_t staging_used = 0;
    gpu::FrameSemaphores semaphores;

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
