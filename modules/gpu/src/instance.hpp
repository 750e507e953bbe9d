#pragma once

#include "tessera/core/log.hpp"
#include "vulkan.hpp"

#include <string>

namespace tessera::gpu {

enum class Drivers : std::uint8_t {
    installed, ///< those that the system's Vulkan manifests name
    bundled    ///< only the lavapipe that lies beside the Vulkan loader
};

/// A Vulkan instance. Having no driver is not an error: it then has no devices.
class Instance {
public:
    Instance(Drivers drivers, bool validation, Log log, std::vector<const char*> extensions = {});

    [[nodiscard]] VkInstance handle() const { return instance_; }
    [[nodiscard]] std::vector<VkPhysicalDevice> physical_devices() const;
    /// What the loader reported about drivers that it found and could not use.
    [[nodiscard]] const std::vector<std::string>& driver_errors() const { return driver_errors_; }

    template <typename Function>
    [[nodiscard]] Function function(const char* name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance_, name));
    }

private:
    static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT type,
                                                     const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                     void* instance);
    void create(PFN_vkGetInstanceProcAddrLUNARG only_driver, bool validation);

    Log log_;
    std::vector<const char*> extensions_;
    std::vector<std::string> driver_errors_;
    VkInstance instance_ = VK_NULL_HANDLE;
    Cleanup cleanup_;
};

} // namespace tessera::gpu
