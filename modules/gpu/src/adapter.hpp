#pragma once

#include "instance.hpp"
#include "tessera/gpu/device.hpp"

namespace tessera::gpu {

/// The device features that the engine needs, as a chain that Vulkan can fill in or enable.
struct Features {
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         .pNext = &v13};
    VkPhysicalDeviceFeatures2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};

    Features() = default;
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;
    ~Features() = default;

    /// Each required feature's name, and its flag in this chain.
    [[nodiscard]] std::vector<std::pair<const char*, VkBool32*>> required();
};

/// A physical device, before it is opened.
struct Adapter {
    std::shared_ptr<Instance> instance;
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    DeviceInfo info;
};

[[nodiscard]] Adapter choose_adapter(const DeviceDesc& desc);

} // namespace tessera::gpu
