#include "context.hpp"

namespace tessera::gpu {
namespace {

void list_around_all_commands(std::span<const VkSemaphore> semaphores,
                              std::vector<VkSemaphoreSubmitInfo>& infos) {
    infos.clear();
    for (VkSemaphore semaphore : semaphores) {
        infos.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, 0,
                         VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    }
}

} // namespace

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
    struct Recorder {
        VkCommandPool pool = VK_NULL_HANDLE;
        VkCommandBuffer buffer = VK_NULL_HANDLE;
        bool open = false;
    };

    struct Frame {
        std::array<Recorder, 2> recorders; ///< by Queue
        Ticket ticket = 0;
    };

    Device device;
    std::array<Frame, frames_in_flight> frames;
    std::size_t current = 0;
    // Members, so that a steady frame allocates nothing.
    std::vector<VkSemaphoreSubmitInfo> waits;
    std::vector<VkSemaphoreSubmitInfo> signals;

    Recorder& recorder(Queue queue) { return frames[current].recorders[static_cast<std::size_t>(queue)]; }

    void open(Queue queue) {
        Context& context = device.context();
        Recorder& target = recorder(queue);
        if (target.pool == VK_NULL_HANDLE) {
            const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                               VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                               context.queue(queue).family};
            check(vkCreateCommandPool(context.device, &pool, nullptr, &target.pool), "create a command pool");
            const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                                     target.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
            check(vkAllocateCommandBuffers(context.device, &buffer, &target.buffer),
                  "create a command buffer");
        }
        check(vkResetCommandPool(context.device, target.pool, 0), "reset a command pool");
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                             VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check(vkBeginCommandBuffer(target.buffer, &begin), "begin a frame");
        target.open = true;
    }

    /// Returns what a later submission must wait for to follow this one.
    VkSemaphoreSubmitInfo submit(Queue queue, std::span<const VkSemaphoreSubmitInfo> after,
                                 std::span<const VkSemaphore> to_signal) {
        Context::QueueState& state = device.context().queue(queue);
        check(vkEndCommandBuffer(recorder(queue).buffer), "record a frame");
        const VkCommandBufferSubmitInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                               recorder(queue).buffer};
        const VkSemaphoreSubmitInfo done{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, state.timeline,
                                         state.submitted + 1, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        list_around_all_commands(to_signal, signals);
        signals.push_back(done);
        const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                 .waitSemaphoreInfoCount = static_cast<std::uint32_t>(after.size()),
                                 .pWaitSemaphoreInfos = after.data(),
                                 .commandBufferInfoCount = 1,
                                 .pCommandBufferInfos = &buffer,
                                 .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                                 .pSignalSemaphoreInfos = signals.data()};
        check(vkQueueSubmit2(state.handle, 1, &info, VK_NULL_HANDLE), "submit a frame");
        ++state.submitted;
        return done;
    }
};

FrameRing::FrameRing(const Device& device) : impl_(std::make_unique<Impl>(device)) {}

FrameRing::~FrameRing() {
    Context& context = impl_->device.context();
    for (const Impl::Frame& frame : impl_->frames) {
        for (const Impl::Recorder& recorder : frame.recorders) {
            context.retire([device = context.device, pool = recorder.pool] {
                vkDestroyCommandPool(device, pool, nullptr);
            });
        }
    }
}

void FrameRing::begin() {
    impl_->device.wait(impl_->frames[impl_->current].ticket);
    impl_->recorder(Queue::transfer).open = false;
    impl_->open(Queue::main);
    Context& context = impl_->device.context();
    context.bindless->bind(impl_->recorder(Queue::main).buffer);
    context.recording = true;
}

Commands FrameRing::commands(Queue queue) {
    if (!impl_->recorder(queue).open) {
        impl_->open(queue);
    }
    return {impl_->device, impl_->recorder(queue).buffer};
}

Ticket FrameRing::submit(const FrameSemaphores& semaphores) {
    list_around_all_commands(semaphores.waits, impl_->waits);
    if (impl_->recorder(Queue::transfer).open) {
        impl_->waits.push_back(impl_->submit(Queue::transfer, {}, {}));
    }
    const Ticket ticket = impl_->submit(Queue::main, impl_->waits, semaphores.signals).value;
    impl_->device.context().recording = false;
    impl_->frames[impl_->current].ticket = ticket;
    impl_->current = (impl_->current + 1) % frames_in_flight;
    return ticket;
}

std::uint32_t FrameRing::queue_family(Queue queue) const {
    return impl_->device.context().queue(queue).family;
}

} // namespace tessera::gpu
