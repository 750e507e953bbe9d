// The passes that take an image from a window and hand it back.

#include "graph_impl.hpp"

#include "tessera/gpu/swapchain.hpp"

namespace tessera::graph {

ImageId Graph::acquire(gpu::Swapchain& swapchain) {
    const gpu::Swapchain::Slot* slot = swapchain.acquire();
    if (slot == nullptr) {
        return {};
    }
    add_pass("acquire").keep();
    impl_->frame.semaphores.waits.push_back(slot->acquired);
    return import(slot->image);
}

void Graph::present(gpu::Swapchain& swapchain) {
    if (const gpu::Swapchain::Slot* slot = swapchain.acquire()) {
        add_pass("present")
            .uses(import(slot->image),
                  {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR})
            .after_submission([&swapchain](gpu::Ticket) { swapchain.present(); })
            .keep();
        impl_->frame.semaphores.signals.push_back(slot->drawn);
    }
}

} // namespace tessera::graph
