#include "host_memory.hpp"

#include "tessera/core/math.hpp"
#include "tessera/core/memory.hpp"

#include <cstdlib>

namespace tessera::gpu {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* wanted,
                                        const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    constexpr std::uint64_t alignment = 65536; // the most that the specification lets a driver ask for
    const std::uint64_t size = divide_up(wanted->allocationSize, alignment) * alignment;
    void* pages = std::aligned_alloc(size < huge_page_bytes ? alignment : huge_page_bytes, size);
    if (pages == nullptr) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    prefer_huge_pages(pages, size);
    // The allocator's own chain is dropped: imported memory cannot be dedicated to one resource.
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkImportMemoryHostPointerInfoEXT import{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                                  &flags, host_memory_handle, pages};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &import, size,
                                    wanted->memoryTypeIndex};
    const VkResult result = vkAllocateMemory(device, &info, callbacks, memory);
    if (result != VK_SUCCESS) {
        std::free(pages);
    }
    return result;
}

/// lavapipe maps imported memory to the pointer that it was given, which stays valid without the mapping.
/// None is kept, because the allocator frees some memory without unmapping it, and release() maps it again.
VKAPI_ATTR VkResult VKAPI_CALL find_pages(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                                          VkDeviceSize size, VkMemoryMapFlags flags, void** pages) {
    const VkResult result = vkMapMemory(device, memory, offset, size, flags, pages);
    if (result == VK_SUCCESS) {
        vkUnmapMemory(device, memory);
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory,
                                   const VkAllocationCallbacks* callbacks) {
    void* pages = nullptr;
    vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &pages);
    vkFreeMemory(device, memory, callbacks);
    std::free(pages);
}

} // namespace

bool can_use_host_memory(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

VmaVulkanFunctions host_memory_functions() {
    return {.vkAllocateMemory = allocate,
            .vkFreeMemory = release,
            .vkMapMemory = find_pages,
            .vkUnmapMemory = [](VkDevice, VkDeviceMemory) {}};
}

} // namespace tessera::gpu
