#include "command_buffer.hpp"

namespace tessera::gpu {

void Commands::bind_bytes(const Pipeline& pipeline, std::span<const std::byte> arguments) const {
    vkCmdBindPipeline(handle_, pipeline.bind_point(), pipeline.handle());
    vkCmdPushConstants(handle_, context_->bindless->pipeline_layout(), VK_SHADER_STAGE_ALL, 0,
                       static_cast<std::uint32_t>(arguments.size()), arguments.data());
}

void Commands::restore_bindings() const {
    context_->bindless->bind(handle_);
}

void Commands::begin_label(const char* name) const {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    context_->begin_label(handle_, &label);
}

void Commands::end_label() const {
    context_->end_label(handle_);
}

struct FrameRing::Impl {
    struct Frame {
        std::array<CommandBuffer, 2> buffers; ///< by Queue
        Ticket ticket = 0;
    };

    Device device;
    std::array<Frame, frames_in_flight> frames;
    std::size_t current = 0;
    std::vector<VkSemaphoreSubmitInfo> waits; ///< kept, so that a steady frame allocates nothing

    CommandBuffer& buffer(Queue queue) { return frames[current].buffers[static_cast<std::size_t>(queue)]; }
};

FrameRing::FrameRing(const Device& device) : impl_(std::make_unique<Impl>(device)) {}

FrameRing::~FrameRing() {
    for (const Impl::Frame& frame : impl_->frames) {
        for (const CommandBuffer& buffer : frame.buffers) {
            buffer.retire(impl_->device.context());
        }
    }
}

void FrameRing::begin() {
    Context& context = impl_->device.context();
    impl_->device.wait(impl_->frames[impl_->current].ticket);
    impl_->buffer(Queue::transfer).open = false;
    impl_->buffer(Queue::main).begin(context, Queue::main);
    context.bindless->bind(impl_->buffer(Queue::main).handle);
    context.recording = true;
}

Commands FrameRing::commands(Queue queue) {
    if (!impl_->buffer(queue).open) {
        impl_->buffer(queue).begin(impl_->device.context(), queue);
    }
    return {impl_->device, impl_->buffer(queue).handle};
}

Ticket FrameRing::submit(const FrameSemaphores& semaphores) {
    Context& context = impl_->device.context();
    list_around_all_commands(semaphores.waits, impl_->waits);
    if (impl_->buffer(Queue::transfer).open) {
        impl_->buffer(Queue::transfer).submit(context, Queue::transfer, {});
        impl_->waits.push_back(context.queue(Queue::transfer).last_submission());
    }
    const Ticket ticket =
        impl_->buffer(Queue::main).submit(context, Queue::main, impl_->waits, semaphores.signals);
    context.recording = false;
    impl_->frames[impl_->current].ticket = ticket;
    impl_->current = (impl_->current + 1) % frames_in_flight;
    return ticket;
}

std::uint32_t FrameRing::queue_family(Queue queue) const {
    return impl_->device.context().queue(queue).family;
}

} // namespace tessera::gpu
