#pragma once

#include "tessera/core/math.hpp"
#include "tessera/gpu/pipeline.hpp"

#include <type_traits>

namespace tessera::gpu {

enum class Queue : std::uint8_t { main, transfer };

inline constexpr std::uint32_t frames_in_flight = 2;

/// A command buffer that is being recorded. On the main queue the bindless table is already bound.
class Commands {
public:
    Commands(const Device& device, VkCommandBuffer handle) : context_(&device.context()), handle_(handle) {}

    [[nodiscard]] VkCommandBuffer handle() const { return handle_; }

    /// Binds the pipeline, with `arguments` as its push constants.
    template <typename Arguments>
    void bind(const Pipeline& pipeline, const Arguments& arguments) const {
        static_assert(std::is_trivially_copyable_v<Arguments> && sizeof(Arguments) <= push_constant_bytes &&
                      sizeof(Arguments) % 4 == 0);
        bind_bytes(pipeline, std::as_bytes(std::span(&arguments, 1)));
    }

    template <typename Arguments>
    void dispatch(const Pipeline& pipeline, const Arguments& arguments, uvec3 groups) const {
        bind(pipeline, arguments);
        vkCmdDispatch(handle_, groups.x, groups.y, groups.z);
    }

    /// Binds the bindless table again, after commands that bound other descriptor sets.
    void restore_bindings() const;

    /// Labels show in frame debuggers and validation messages.
    void begin_label(const char* name) const;
    void end_label() const;

private:
    void bind_bytes(const Pipeline& pipeline, std::span<const std::byte> arguments) const;

    Context* context_;
    VkCommandBuffer handle_;
};

/// Binary semaphores that tie a frame to a window.
struct FrameSemaphores {
    std::vector<VkSemaphore> waits;
    std::vector<VkSemaphore> signals;
};

/// Records and submits frames, and holds the CPU back when `frames_in_flight` of them are unfinished.
class FrameRing {
public:
    explicit FrameRing(const Device& device);
    ~FrameRing();
    FrameRing(const FrameRing&) = delete;
    FrameRing& operator=(const FrameRing&) = delete;

    /// Starts a frame, discarding one that was begun and never submitted.
    void begin();
    /// Queue::transfer needs Device::has_transfer_queue(). Its commands finish before the main ones start.
    [[nodiscard]] Commands commands(Queue queue);
    Ticket submit(const FrameSemaphores& semaphores = {});

    [[nodiscard]] std::uint32_t queue_family(Queue queue) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

/// Points in time on the GPU, each marked once. A shared handle, like Buffer.
class Timestamps {
public:
    Timestamps() = default;
    Timestamps(const Device& device, std::uint32_t count);

    explicit operator bool() const { return impl_ != nullptr; }
    /// Marks the moment at which all earlier commands have finished.
    void mark(const Commands& commands, std::uint32_t index) const;
    /// Waits for both marks, which must be on one queue.
    [[nodiscard]] double milliseconds_between(std::uint32_t first, std::uint32_t second) const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

} // namespace tessera::gpu
