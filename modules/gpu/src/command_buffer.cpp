#include "command_buffer.hpp"

namespace tessera::gpu {
namespace {

void add_barrier(VkCommandBuffer commands, VkPipelineStageFlags2 from, VkPipelineStageFlags2 to,
                 VkAccessFlags2 access) {
    const VkMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, from,
                                   VK_ACCESS_2_TRANSFER_WRITE_BIT,     to,      access};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &info);
}

} // namespace

void list_around_all_commands(std::span<const VkSemaphore> semaphores,
                              std::vector<VkSemaphoreSubmitInfo>& infos) {
    infos.clear();
    for (VkSemaphore semaphore : semaphores) {
        infos.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, 0,
                         VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    }
}

void order_before_transfers(VkCommandBuffer commands) {
    add_barrier(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                VK_ACCESS_2_TRANSFER_WRITE_BIT);
}

void CommandBuffer::begin(Context& context, Queue queue) {
    if (pool == VK_NULL_HANDLE) {
        const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                           VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, context.queue(queue).family};
        check(vkCreateCommandPool(context.device, &info, nullptr, &pool), "create a command pool");
    }
    if (handle == VK_NULL_HANDLE) {
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        check(vkAllocateCommandBuffers(context.device, &info, &handle), "create a command buffer");
    }
    check(vkResetCommandPool(context.device, pool, 0), "reset a command pool");
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(handle, &info), "begin a frame");
    open = true;
}

Ticket CommandBuffer::submit(Context& context, Queue queue, std::span<const VkSemaphoreSubmitInfo> waits,
                             std::span<const VkSemaphore> to_signal) {
    Context::QueueState& state = context.queue(queue);
    const Ticket ticket = state.submitted + 1;
    order_before_transfers(handle);
    vkCmdFillBuffer(handle, state.receipt_buffer, 0, 4, static_cast<std::uint32_t>(ticket));
    add_barrier(handle, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_PIPELINE_STAGE_2_HOST_BIT,
                VK_ACCESS_2_HOST_READ_BIT);
    check(vkEndCommandBuffer(handle), "record a frame");

    const VkCommandBufferSubmitInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, handle};
    list_around_all_commands(to_signal, signals);
    signals.emplace_back(state.last_submission()).value = ticket;
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size()),
                             .pWaitSemaphoreInfos = waits.data(),
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                             .pSignalSemaphoreInfos = signals.data()};
    check(vkQueueSubmit2(state.handle, 1, &info, VK_NULL_HANDLE), "submit a frame");
    return state.submitted = ticket;
}

void CommandBuffer::retire(Context& context) const {
    context.retire([device = context.device, pool = pool, handle = handle] {
        if (handle != VK_NULL_HANDLE) {
            vkFreeCommandBuffers(device, pool, 1, &handle); // NVIDIA's driver leaks 6 KB if the pool does it
        }
        vkDestroyCommandPool(device, pool, nullptr);
    });
}

} // namespace tessera::gpu
