// A library to preload, which makes Vulkan fail from the call that TESSERA_TEST_FAULT names, as in "lost 3".

#include <vulkan/vulkan_core.h>

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

std::atomic<int> devices_created = 0;

/// Counts a call. Only the first device fails, so that a program can recover with another.
bool fails(std::string_view kind, std::atomic<long>& calls) {
    const char* fault = std::getenv("TESSERA_TEST_FAULT");
    if (fault == nullptr || !std::string_view(fault).starts_with(kind) || devices_created != 1) {
        return false;
    }
    const long since = calls++ - std::strtol(fault + kind.size(), nullptr, 10);
    return kind == "once" ? since == 0 : since >= 0;
}

template <typename Function>
Function real(const char* name) {
    return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

VkResult vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks* callbacks, VkDevice* device) {
    ++devices_created;
    return real<PFN_vkCreateDevice>("vkCreateDevice")(adapter, info, callbacks, device);
}

/// Memory comes in large blocks, so this reaches places that failing to allocate it does not.
VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo* info,
                        const VkAllocationCallbacks* callbacks, VkBuffer* buffer) {
    static std::atomic<long> calls = 0;
    return fails("buffer", calls) || fails("once", calls)
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : real<PFN_vkCreateBuffer>("vkCreateBuffer")(device, info, callbacks, buffer);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    static std::atomic<long> calls = 0;
    return fails("memory", calls)
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : real<PFN_vkAllocateMemory>("vkAllocateMemory")(device, info, callbacks, memory);
}

/// "silent" runs no commands but lets every wait succeed, as the specification allows a lost device to.
VkResult vkQueueSubmit2(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* submits, VkFence fence) {
    static std::atomic<long> calls = 0;
    if (fails("lost", calls)) {
        return VK_ERROR_DEVICE_LOST;
    }
    std::vector<VkSubmitInfo2> passed_on(submits, submits + count);
    for (VkSubmitInfo2& submit : passed_on) {
        submit.commandBufferInfoCount = fails("silent", calls) ? 0 : submit.commandBufferInfoCount;
    }
    return real<PFN_vkQueueSubmit2>("vkQueueSubmit2")(queue, count, passed_on.data(), fence);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
