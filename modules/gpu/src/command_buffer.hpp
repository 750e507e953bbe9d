#pragma once

#include "context.hpp"

namespace tessera::gpu {

/// A command buffer with a pool of its own, for one queue.
struct CommandBuffer {
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer handle = VK_NULL_HANDLE;
    bool open = false;
    std::vector<VkSemaphoreSubmitInfo> signals; ///< kept, so that a steady frame allocates nothing

    /// Its last submission must have finished.
    void begin(Context& context, Queue queue);
    Ticket submit(Context& context, Queue queue, std::span<const VkSemaphoreSubmitInfo> waits,
                  std::span<const VkSemaphore> to_signal = {});
    void retire(Context& context) const;
};

void list_around_all_commands(std::span<const VkSemaphore> semaphores,
                              std::vector<VkSemaphoreSubmitInfo>& infos);

/// Makes the transfers that follow wait for all earlier commands.
void order_before_transfers(VkCommandBuffer commands);

} // namespace tessera::gpu
