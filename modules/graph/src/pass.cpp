#include "frame.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::graph {
namespace {

void add_use(Frame& frame, std::uint32_t pass, std::uint32_t resource, const Usage& usage) {
    std::pmr::vector<Use>& uses = frame.passes[pass].uses;
    const auto earlier = std::ranges::find(uses, resource, &Use::resource);
    if (earlier == uses.end()) {
        uses.push_back({resource, usage});
        return;
    }
    if (earlier->usage.layout != usage.layout) {
        throw Error(fmt::format("pass '{}' needs image '{}' in two layouts at once; to read and write it, "
                                "declare it with modifies() and load from it as a storage image",
                                frame.passes[pass].name, frame.nodes[resource].name));
    }
    earlier->usage.stages |= usage.stages;
    earlier->usage.access |= usage.access;
    earlier->usage.image_usage |= usage.image_usage;
}

/// The resource, provided that the pass declared it, and for an image in a way that gives `image_usage`.
const Frame::Resource& declared(const Frame& frame, std::uint32_t pass, std::uint32_t resource,
                                VkImageUsageFlags image_usage, std::string_view declaration) {
    const std::pmr::vector<Use>& uses = frame.passes[pass].uses;
    const auto use = std::ranges::find(uses, resource, &Use::resource);
    if (use == uses.end() || (use->usage.image_usage & image_usage) != image_usage) {
        throw Error(fmt::format("pass '{}' uses '{}' without declaring it with {}", frame.passes[pass].name,
                                frame.nodes[resource].name, declaration));
    }
    return frame.resources[resource];
}

} // namespace

void Frame::check_current(std::uint32_t frame) const {
    if (frame != number) {
        throw Error("a render graph id is empty or comes from another frame; create or import it again");
    }
}

Pass Pass::uses(BufferId id, const Usage& usage) const {
    if (id) {
        add_use(*frame_, frame_->index_of(id_), frame_->index_of(id), {usage.stages, usage.access});
    }
    return *this;
}

Pass Pass::uses(ImageId id, const Usage& usage) const {
    if (id) {
        add_use(*frame_, frame_->index_of(id_), frame_->index_of(id), usage);
    }
    return *this;
}

Pass Pass::after(PassId other) const {
    if (other) {
        frame_->passes[frame_->index_of(id_)].after.push_back(frame_->index_of(other));
    }
    return *this;
}

Pass Pass::keep() const {
    frame_->passes[frame_->index_of(id_)].keep = true;
    return *this;
}

void* Pass::allocate(std::size_t size, std::size_t alignment) const {
    return frame_->arena.allocate(size, alignment);
}

void Pass::destroy_with_frame(void* object, void (*destroy)(void*)) const {
    frame_->held.emplace_back(object, destroy);
}

Pass Pass::set_before_recording(std::function<void()> hook) const {
    frame_->callbacks[frame_->index_of(id_)].before_recording = std::move(hook);
    return *this;
}

Pass Pass::set_after_submission(std::function<void(gpu::Ticket)> hook) const {
    frame_->callbacks[frame_->index_of(id_)].after_submission = std::move(hook);
    return *this;
}

PassId Pass::set_record(std::function<void(const Recorder&)> record) const {
    frame_->callbacks[frame_->index_of(id_)].record = std::move(record);
    return id_;
}

Usage Pass::shader_usage(BufferId /*id*/, VkAccessFlags2 access) const {
    const bool compute = frame_->callbacks[frame_->index_of(id_)].shaders == Shaders::compute;
    return {compute ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT
                    : VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
            access};
}

Usage Pass::shader_usage(ImageId /*id*/, VkAccessFlags2 access) const {
    Usage usage = shader_usage(BufferId{}, access);
    const bool sampled = access == VK_ACCESS_2_SHADER_READ_BIT;
    usage.layout = sampled ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL;
    usage.image_usage = sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
    return usage;
}

const gpu::Buffer& Recorder::buffer(BufferId id) const {
    return declared(*frame_, pass_, frame_->index_of(id), 0, "reads(), writes() or uses()").buffer;
}

const gpu::Image& Recorder::image(ImageId id) const {
    return declared(*frame_, pass_, frame_->index_of(id), 0, "reads(), writes() or uses()").image;
}

VkDeviceAddress Recorder::address(BufferId id) const {
    return id ? buffer(id).address() : 0;
}

std::uint32_t Recorder::sampled(ImageId id) const {
    if (!id) {
        return 0;
    }
    return declared(*frame_, pass_, frame_->index_of(id), VK_IMAGE_USAGE_SAMPLED_BIT, "reads()")
        .image.sampled_index();
}

std::uint32_t Recorder::storage(ImageId id, std::uint32_t mip) const {
    if (!id) {
        return 0;
    }
    return declared(*frame_, pass_, frame_->index_of(id), VK_IMAGE_USAGE_STORAGE_BIT,
                    "writes() or modifies()")
        .image.storage_index(mip);
}

} // namespace tessera::graph
