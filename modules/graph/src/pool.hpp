#pragma once

#include "tessera/gpu/resources.hpp"

namespace tessera::graph {

/// Buffers and images that are reused from pass to pass and from frame to frame.
class Pool {
public:
    explicit Pool(gpu::Device device) : device_(std::move(device)) {}

    /// Something that fits and is not taken. Mapped memory must also be finished with, by the GPU and by
    /// whoever was reading it back.
    [[nodiscard]] gpu::Buffer take(std::string_view name, std::uint64_t least_size, gpu::Memory memory);
    [[nodiscard]] gpu::Image take(const gpu::ImageDesc& desc);
    /// Lets later passes of the same frame have it.
    void give_back(const gpu::SyncState& resource);
    /// Takes everything back, and destroys what has lain unused for a few frames.
    void end_frame();

private:
    template <typename Resource>
    struct Entry {
        Resource resource;
        bool taken = true;
        std::uint32_t idle_frames = 0;

        const Resource& take() {
            taken = true;
            idle_frames = 0;
            return resource;
        }
    };

    gpu::Device device_;
    std::vector<Entry<gpu::Buffer>> buffers_;
    std::vector<Entry<gpu::Image>> images_;
};

} // namespace tessera::graph
