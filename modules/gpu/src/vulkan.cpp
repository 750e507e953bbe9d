#include "vulkan.hpp"

#include "tessera/gpu/device.hpp"

#include <fmt/format.h>

namespace tessera::gpu {
namespace {

std::string describe(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of GPU memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver failed to initialise";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "the validation layers are not installed; point VK_ADD_LAYER_PATH at their manifest";
    default:
        return fmt::format("Vulkan error {}", static_cast<int>(result));
    }
}

} // namespace

void check(VkResult result, std::string_view action) {
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == VK_ERROR_DEVICE_LOST) {
        throw DeviceError(fmt::format("cannot {}: {}", action, describe(result)));
    }
    if (result < VK_SUCCESS) {
        throw Error(fmt::format("cannot {}: {}", action, describe(result)));
    }
}

} // namespace tessera::gpu
