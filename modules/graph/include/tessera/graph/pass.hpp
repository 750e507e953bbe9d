#pragma once

#include "tessera/gpu/commands.hpp"
#include "tessera/gpu/resources.hpp"

#include <functional>

namespace tessera::graph {

/// Names something in the frame that a Graph is building. It is stale once that frame is submitted.
template <typename Tag>
struct Id {
    std::uint32_t index = 0;
    std::uint32_t frame = 0; ///< 0 names nothing

    explicit operator bool() const { return frame != 0; }
    bool operator==(const Id&) const = default;
};

using BufferId = Id<gpu::Buffer>;
using ImageId = Id<gpu::Image>;
using PassId = Id<class Pass>;

/// One way of touching a resource, in Vulkan's terms. Pass has shorter forms for the common ones.
struct Usage {
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageUsageFlags image_usage = 0;
};

inline constexpr Usage copy_source{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
inline constexpr Usage copy_destination{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
inline constexpr Usage indirect_arguments{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                                          VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
inline constexpr Usage color_attachment{
    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};

/// Which shaders a pass runs.
enum class Shaders : std::uint8_t { compute, graphics };

struct Frame;

/// What a pass records with. The validation layers cannot see a hazard behind an address or a bindless
/// index, so asking for a resource that the pass did not declare is an error. An empty id gives 0.
class Recorder : public gpu::Commands {
public:
    Recorder(const gpu::Commands& commands, const Frame& frame, std::uint32_t pass)
        : Commands(commands), frame_(&frame), pass_(pass) {}

    [[nodiscard]] VkDeviceAddress address(BufferId id) const;
    [[nodiscard]] std::uint32_t sampled(ImageId id) const;
    [[nodiscard]] std::uint32_t storage(ImageId id, std::uint32_t mip = 0) const;
    [[nodiscard]] const gpu::Buffer& buffer(BufferId id) const;
    [[nodiscard]] const gpu::Image& image(ImageId id) const;

    /// Takes the group counts from a buffer declared with `indirect_arguments`.
    template <typename Arguments>
    void dispatch_indirect(const gpu::Pipeline& pipeline, const Arguments& arguments, BufferId groups,
                           std::uint64_t offset = 0) const {
        bind(pipeline, arguments);
        vkCmdDispatchIndirect(handle(), buffer(groups).handle(), offset);
    }

private:
    const Frame* frame_;
    std::uint32_t pass_;
};

/// Declares one pass, in a chain that usually ends with run(). Empty ids are ignored.
///
/// A read sees the last write declared before it or, if there is none and the resource has no contents
/// yet, all the writes declared after it. A write keeps whatever it does not overwrite.
class Pass {
public:
    Pass(Frame& frame, PassId id) : frame_(&frame), id_(id) {}

    [[nodiscard]] PassId id() const { return id_; }

    /// Shaders read these buffers by address, and sample these images.
    template <typename... Ids>
    Pass reads(Ids... ids) const {
        (uses(ids, shader_usage(ids, VK_ACCESS_2_SHADER_READ_BIT)), ...);
        return *this;
    }
    /// Shaders write these buffers and storage images.
    template <typename... Ids>
    Pass writes(Ids... ids) const {
        (uses(ids, shader_usage(ids, VK_ACCESS_2_SHADER_WRITE_BIT)), ...);
        return *this;
    }
    /// Shaders read and write these buffers and storage images.
    template <typename... Ids>
    Pass modifies(Ids... ids) const {
        (uses(ids, shader_usage(ids, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT)), ...);
        return *this;
    }
    Pass uses(BufferId id, const Usage& usage) const;
    Pass uses(ImageId id, const Usage& usage) const;

    /// Orders this pass behind another, and keeps that one for as long as this one is kept.
    Pass after(PassId other) const;
    /// Runs the pass even though nothing uses what it writes. Writing an imported resource does that too.
    Pass keep() const;

    /// Calls `hook()` once the pass is known to run, before any pass is recorded.
    Pass before_recording(auto hook) const { return set_before_recording(hold<void()>(std::move(hook))); }
    /// Calls `hook(gpu::Ticket)`.
    Pass after_submission(auto hook) const {
        return set_after_submission(hold<void(gpu::Ticket)>(std::move(hook)));
    }
    /// Calls `record(const Recorder&)` during Graph::submit(), so it should capture by value.
    PassId run(auto record) const { return set_record(hold<void(const Recorder&)>(std::move(record))); }

private:
    /// Moves a callable into the frame's memory. A std::function keeps a reference without using the heap.
    template <typename Signature, typename Callable>
    std::function<Signature> hold(Callable callable) const {
        auto* held = new (allocate(sizeof(Callable), alignof(Callable))) Callable(std::move(callable));
        if constexpr (!std::is_trivially_destructible_v<Callable>) {
            destroy_with_frame(held, [](void* object) { static_cast<Callable*>(object)->~Callable(); });
        }
        return std::function<Signature>(std::ref(*held));
    }
    [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment) const;
    void destroy_with_frame(void* object, void (*destroy)(void*)) const;

    Pass set_before_recording(std::function<void()> hook) const;
    Pass set_after_submission(std::function<void(gpu::Ticket)> hook) const;
    PassId set_record(std::function<void(const Recorder&)> record) const;

    [[nodiscard]] Usage shader_usage(BufferId id, VkAccessFlags2 access) const;
    [[nodiscard]] Usage shader_usage(ImageId id, VkAccessFlags2 access) const;

    Frame* frame_;
    PassId id_;
};

} // namespace tessera::graph
