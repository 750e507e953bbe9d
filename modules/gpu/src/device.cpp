#include "context.hpp"

#include <algorithm>

namespace tessera::gpu {

Context::Context(const DeviceDesc& desc) : log(desc.log), adapter(choose_adapter(desc)) {
    VkPhysicalDeviceVulkan13Properties v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &v13};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11};
    vkGetPhysicalDeviceProperties2(adapter.handle, &all);
    properties = all.properties;
    max_buffer_bytes = std::min(v11.maxMemoryAllocationSize, v13.maxBufferSize);

    const Instance& instance = *adapter.instance;
    set_object_name = instance.function<PFN_vkSetDebugUtilsObjectNameEXT>("vkSetDebugUtilsObjectNameEXT");
    begin_label = instance.function<PFN_vkCmdBeginDebugUtilsLabelEXT>("vkCmdBeginDebugUtilsLabelEXT");
    end_label = instance.function<PFN_vkCmdEndDebugUtilsLabelEXT>("vkCmdEndDebugUtilsLabelEXT");

    uses_host_memory = can_use_host_memory(adapter.handle);
    open_device(!desc.surface_extensions.empty());
    create_allocator();
    for (QueueState& state : queues) {
        create_receipt(state);
    }
    bindless.emplace(device);
    pipeline_cache.emplace(device, properties);
}

Context::~Context() {
    vkDeviceWaitIdle(device);
    for (const auto& [ticket, destroy] : retired) {
        destroy();
    }
}

void Context::open_device(bool presents) {
    const auto families =
        enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
    constexpr VkQueueFlags general = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto main = std::ranges::find_if(families, [](const VkQueueFamilyProperties& family) {
        return (family.queueFlags & general) == general;
    });
    check(main == families.end() ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS, "find a graphics queue");
    const auto transfer = std::ranges::find_if(families, [](const VkQueueFamilyProperties& family) {
        return (family.queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT) == VK_QUEUE_TRANSFER_BIT &&
               family.timestampValidBits > 0;
    });

    const float priority = 1;
    std::vector<VkDeviceQueueCreateInfo> queue_infos;
    for (const auto family : {main, transfer}) {
        if (family != families.end()) {
            timestamp_bits = std::min(timestamp_bits, family->timestampValidBits);
            queue_infos.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = static_cast<std::uint32_t>(family - families.begin()),
                                   .queueCount = 1,
                                   .pQueuePriorities = &priority});
        }
    }
    Features features;
    for (const auto& [name, enabled] : features.required()) {
        *enabled = VK_TRUE;
    }
    std::vector<const char*> extensions;
    if (presents) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    if (uses_host_memory) {
        extensions.push_back(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    }
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.chain,
                                  .queueCreateInfoCount = static_cast<std::uint32_t>(queue_infos.size()),
                                  .pQueueCreateInfos = queue_infos.data(),
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "open " + adapter.info.name);
    cleanup.add([this] { vkDestroyDevice(device, nullptr); });

    for (std::size_t index = 0; index < queue_infos.size(); ++index) {
        queues[index].family = queue_infos[index].queueFamilyIndex;
        open_queue(queues[index]);
    }
}

void Context::open_queue(QueueState& state) {
    vkGetDeviceQueue(device, state.family, 0, &state.handle);
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    check(vkCreateSemaphore(device, &info, nullptr, &state.timeline), "create a timeline");
    cleanup.add([this, &state] { vkDestroySemaphore(device, state.timeline, nullptr); });
}

void Context::create_allocator() {
    const VmaVulkanFunctions functions = host_memory_functions();
    const VmaAllocatorCreateInfo info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                      .physicalDevice = adapter.handle,
                                      .device = device,
                                      // Mapping a block pins it, which is slow for the default 256 MiB.
                                      .preferredLargeHeapBlockSize = 64U << 20U,
                                      .pVulkanFunctions = uses_host_memory ? &functions : nullptr,
                                      .instance = adapter.instance->handle(),
                                      .vulkanApiVersion = VK_API_VERSION_1_3};
    check(vmaCreateAllocator(&info, &allocator), "create the memory allocator");
    cleanup.add([this] { vmaDestroyAllocator(allocator); });
}

void Context::create_receipt(QueueState& state) {
    const VkExternalMemoryBufferCreateInfo on_host{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                   nullptr, host_memory_handle};
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = uses_host_memory ? &on_host : nullptr,
                                  .size = 4,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const VmaAllocationCreateInfo wanted = allocation_for(Memory::readback, info.size);
    VmaAllocation allocation = VK_NULL_HANDLE;
    VmaAllocationInfo allocated{};
    check(vmaCreateBuffer(allocator, &info, &wanted, &state.receipt_buffer, &allocation, &allocated),
          "create a buffer");
    cleanup.add(
        [this, &state, allocation] { vmaDestroyBuffer(allocator, state.receipt_buffer, allocation); });
    state.receipt = new (allocated.pMappedData) std::uint32_t(0);
}

Ticket Context::completed() {
    Ticket ticket = 0;
    check(vkGetSemaphoreCounterValue(device, queue(Queue::main).timeline, &ticket),
          "query the GPU's progress");
    return ticket;
}

bool Context::wait_on(Queue which, Ticket ticket, std::uint64_t nanoseconds) {
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &queue(which).timeline,
                                   .pValues = &ticket};
    const VkResult result = vkWaitSemaphores(device, &info, nanoseconds);
    check(result, "finish the frame");
    const bool was_run =
        static_cast<std::int32_t>(*queue(which).receipt - static_cast<std::uint32_t>(ticket)) >= 0;
    check(result == VK_SUCCESS && !was_run ? VK_ERROR_DEVICE_LOST : VK_SUCCESS, "finish the frame");
    return result == VK_SUCCESS;
}

bool Context::wait(Ticket ticket, std::uint64_t nanoseconds) {
    const bool done = wait_on(Queue::main, ticket, nanoseconds);
    collect();
    return done;
}

void Context::retire(std::function<void()> destroy) {
    // The commands being recorded may refer to the object too.
    retired.emplace_back(queue(Queue::main).submitted + (recording ? 1 : 0), std::move(destroy));
}

void Context::collect() {
    for (const Ticket done = completed(); !retired.empty() && retired.front().first <= done;
         retired.pop_front()) {
        retired.front().second();
    }
}

Device::Device(const DeviceDesc& desc) : context_(std::make_shared<Context>(desc)) {
    std::ignore = sampler_index(*this);
    std::ignore = sampler_index(*this, {.wrap_u = VK_SAMPLER_ADDRESS_MODE_REPEAT});
}

const DeviceInfo& Device::info() const {
    return context_->adapter.info;
}

const Log& Device::log() const {
    return context_->log;
}

bool Device::has_transfer_queue() const {
    return context_->queue(Queue::transfer).handle != VK_NULL_HANDLE;
}

std::uint64_t Device::max_buffer_bytes() const {
    return context_->max_buffer_bytes;
}

std::uint32_t Device::max_image_side() const {
    return context_->properties.limits.maxImageDimension2D;
}

std::uint64_t Device::allocated_bytes() const {
    std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> heaps{};
    vmaGetHeapBudgets(context_->allocator, heaps.data());
    std::uint64_t total = 0;
    for (const VmaBudget& heap : heaps) {
        total += heap.statistics.allocationBytes;
    }
    return total;
}

bool Device::is_done(Ticket ticket) const {
    return ticket <= context_->completed();
}

void Device::wait(Ticket ticket) const {
    context_->wait(ticket, UINT64_MAX);
}

bool Device::wait_idle(std::chrono::nanoseconds patience) const {
    return context_->wait(context_->queue(Queue::main).submitted,
                          std::max<std::int64_t>(patience.count(), 0));
}

void Device::wait_idle() const {
    wait(context_->queue(Queue::main).submitted);
}

} // namespace tessera::gpu
