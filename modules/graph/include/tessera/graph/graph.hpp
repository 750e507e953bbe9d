#pragma once

#include "tessera/graph/pass.hpp"

#include <memory_resource>
#include <optional>
#include <ranges>

namespace tessera::gpu {
class Swapchain;
}

namespace tessera::graph {

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Bytes on their way from the GPU.
class Readback {
public:
    Readback() = default;
    Readback(gpu::Device device, gpu::Buffer buffer, std::uint64_t size);

    explicit operator bool() const { return static_cast<bool>(buffer_); }
    [[nodiscard]] bool is_ready() const;
    /// Waits for the frame, which must have been submitted. Valid for as long as this object lives.
    [[nodiscard]] std::span<const std::byte> bytes() const;

    template <typename T>
    [[nodiscard]] std::span<const T> as() const {
        return {reinterpret_cast<const T*>(bytes().data()), size_ / sizeof(T)};
    }

private:
    [[nodiscard]] bool is_submitted() const { return buffer_.sync().last_use > earlier_use_; }

    std::optional<gpu::Device> device_;
    gpu::Buffer buffer_;
    std::uint64_t size_ = 0;
    gpu::Ticket earlier_use_ = 0;
};

struct PassTime {
    std::string name;
    double milliseconds = 0;
};

/// A frame that the GPU has been given.
struct Submission {
    struct Timer {
        std::string pass;
        std::uint32_t start = 0;
        std::uint32_t end = 0;
    };

    gpu::Ticket ticket = 0;
    gpu::Timestamps timestamps;
    std::vector<Timer> timers;

    /// GPU time of each pass in the order run, if the frame was timed. Waits for the frame.
    [[nodiscard]] std::vector<PassTime> pass_times() const;
};

/// A render graph. Describe a frame as passes that read and write resources, submit it, and describe the
/// next. The graph orders the passes, drops those whose results nobody uses, inserts barriers and layout
/// changes, and keeps every resource alive until the GPU has finished with it.
class Graph {
public:
    explicit Graph(const gpu::Device& device);
    ~Graph();
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    [[nodiscard]] const gpu::Device& device() const;
    /// For what is needed until the frame is submitted, such as a list that a pass captures. All of it is
    /// reused by the next frame, so whatever lives in it must be gone by then.
    [[nodiscard]] std::pmr::memory_resource* memory();

    /// Transient resources: undefined until written, and returned to a pool after their last use.
    [[nodiscard]] BufferId create_buffer(std::string_view name, std::uint64_t size);
    /// The usage flags come from the passes.
    [[nodiscard]] ImageId create_image(gpu::ImageDesc desc);
    /// Resources that outlive the frame. Importing one twice gives the same id, and an empty one no id.
    [[nodiscard]] BufferId import(const gpu::Buffer& buffer);
    [[nodiscard]] ImageId import(const gpu::Image& image);
    [[nodiscard]] const gpu::ImageDesc& desc(ImageId image) const;

    [[nodiscard]] Pass add_pass(std::string_view name, Shaders shaders = Shaders::compute);

    /// Adds a pass that copies from staging memory, which is returned for the caller to fill before
    /// submit(), one range after the other. A resource's first contents go by the transfer queue if the
    /// device has one; later ones stay on the main queue, in order with the frames that read them.
    [[nodiscard]] std::span<std::byte> upload(BufferId buffer, std::span<const ByteRange> ranges);
    [[nodiscard]] std::span<std::byte> upload(BufferId buffer, ByteRange range) {
        return upload(buffer, std::span(&range, 1));
    }
    /// The same for one of an image's mips, as rows without padding.
    [[nodiscard]] std::span<std::byte> upload(ImageId image, std::uint32_t mip = 0);
    /// A transient buffer that holds a copy of `items`, or no id if there are none.
    template <std::ranges::contiguous_range Items>
    [[nodiscard]] BufferId upload(std::string_view name, const Items& items) {
        return upload_bytes(name, std::as_bytes(std::span(items)));
    }

    void fill(BufferId buffer, std::uint32_t word);
    void clear(ImageId image, const vec4& color);
    void copy(BufferId from, BufferId to, std::span<const VkBufferCopy> regions);
    void copy(BufferId from, BufferId to, std::initializer_list<VkBufferCopy> regions) {
        copy(from, to, std::span(regions));
    }
    /// Fills the first mip of `to` from the part of `from` that starts at `offset`.
    void copy(ImageId from, ImageId to, uvec2 offset = uvec2(0));

    [[nodiscard]] Readback read_back(BufferId buffer, ByteRange range);
    /// The first mip, as rows without padding.
    [[nodiscard]] Readback read_back(ImageId image);

    /// The window's next image, to be drawn as a colour attachment; no id while the window has none to give.
    [[nodiscard]] ImageId acquire(gpu::Swapchain& swapchain);
    /// Shows that image once the frame has run. Call it only after an acquire() that gave one.
    void present(gpu::Swapchain& swapchain);

    /// The frame so far as Graphviz text, with the passes that would be dropped dashed.
    [[nodiscard]] std::string to_graphviz() const;

    /// Plans, records and submits the frame without waiting for it, and starts the next. Throws an Error
    /// that names the pass for a cycle or a read of something never written; the frame is then discarded.
    /// Timing stops passes from overlapping.
    Submission submit(bool timed = false);
    void discard();

private:
    [[nodiscard]] BufferId upload_bytes(std::string_view name, std::span<const std::byte> bytes);

    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera::graph
