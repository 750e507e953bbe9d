#pragma once

#include <vma/vk_mem_alloc.h>

/// Device memory for lavapipe, taken from the process's own heap. The driver would map a temporary file
/// instead, which the system keeps writing back to disk, and which is slow to let go of.
namespace tessera::gpu {

inline constexpr VkExternalMemoryHandleTypeFlagBits host_memory_handle =
    VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

[[nodiscard]] bool can_use_host_memory(VkPhysicalDevice device);

/// Replaces the allocator's vkAllocateMemory and vkFreeMemory. Buffers and images must then be created for
/// `host_memory_handle`.
[[nodiscard]] VmaVulkanFunctions host_memory_functions();

} // namespace tessera::gpu
