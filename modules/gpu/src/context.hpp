#pragma once

#include "adapter.hpp"
#include "bindless.hpp"
#include "host_memory.hpp"
#include "pipeline_cache.hpp"
#include "tessera/gpu/commands.hpp"
#include "tessera/gpu/resources.hpp"

#include <vma/vk_mem_alloc.h>

#include <deque>
#include <map>

namespace tessera::gpu {

[[nodiscard]] VmaAllocationCreateInfo allocation_for(Memory memory, std::uint64_t size);

/// All that a Device owns.
struct Context {
    struct QueueState {
        std::uint32_t family = 0;
        VkQueue handle = VK_NULL_HANDLE; ///< null for the transfer queue of a device that has none
        VkSemaphore timeline = VK_NULL_HANDLE;
        Ticket submitted = 0;
        /// Each submission ends by writing the low bits of its ticket here. Vulkan lets a wait on a lost
        /// device succeed, and only this then shows that nothing was drawn.
        VkBuffer receipt_buffer = VK_NULL_HANDLE;
        const volatile std::uint32_t* receipt = nullptr;

        [[nodiscard]] VkSemaphoreSubmitInfo last_submission() const {
            return {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, timeline, submitted,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        }
    };

    explicit Context(const DeviceDesc& desc);
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    [[nodiscard]] QueueState& queue(Queue which) { return queues[static_cast<std::size_t>(which)]; }
    [[nodiscard]] Ticket completed();
    /// Returns whether the ticket was done in time.
    bool wait(Ticket ticket, std::uint64_t nanoseconds);
    /// The same on either queue, without collecting. Any thread may call it.
    bool wait_on(Queue which, Ticket ticket, std::uint64_t nanoseconds);

    /// Runs `destroy` once the GPU has finished everything submitted so far.
    void retire(std::function<void()> destroy);
    /// Destroys what has become safe to.
    void collect();

    template <typename Handle>
    void set_name(VkObjectType type, Handle handle, const std::string& name) const {
        const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                                 type, reinterpret_cast<std::uint64_t>(handle), name.c_str()};
        set_object_name(device, &info);
    }

    Log log;
    Adapter adapter;
    VkPhysicalDeviceProperties properties{};
    std::uint64_t max_buffer_bytes = 0;
    bool uses_host_memory = false;
    VkDevice device = VK_NULL_HANDLE;
    VmaAllocator allocator = VK_NULL_HANDLE;
    std::array<QueueState, 2> queues;
    std::uint32_t timestamp_bits = 64;
    Cleanup cleanup; ///< declared here so that the members below go before the device does
    std::optional<BindlessTable> bindless;
    std::optional<PipelineCache> pipeline_cache;
    std::map<SamplerDesc, std::uint32_t> samplers;
    std::deque<std::pair<Ticket, std::function<void()>>> retired;
    bool recording = false;

    PFN_vkSetDebugUtilsObjectNameEXT set_object_name = nullptr;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label = nullptr;

private:
    void open_device(bool presents);
    void open_queue(QueueState& state);
    void create_allocator();
    void create_receipt(QueueState& state);
};

} // namespace tessera::gpu
