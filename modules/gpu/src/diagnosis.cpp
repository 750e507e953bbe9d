#include "diagnosis.hpp"

#include <fmt/format.h>

#include <fstream>

namespace tessera::gpu {
namespace {

namespace fs = std::filesystem;

unsigned read_hex(const fs::path& path) {
    unsigned value = 0;
    std::ifstream(path) >> std::hex >> value;
    return value;
}

/// Display controllers of other makers are the frame buffers of servers and virtual machines.
std::string_view gpu_maker(const fs::path& root) {
    if (std::error_code ignored; fs::exists(root / "dev/nvidiactl", ignored)) {
        return "NVIDIA"; // sandboxes pass the device through and hide the bus
    }
    constexpr unsigned display_controller = 0x03;
    std::error_code ignored;
    for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", ignored)) {
        if (read_hex(device.path() / "class") >> 16U != display_controller) {
            continue;
        }
        switch (read_hex(device.path() / "vendor")) {
        case 0x10de:
            return "NVIDIA";
        case 0x1002:
            return "AMD";
        case 0x8086:
            return "Intel";
        default:
            break;
        }
    }
    return {};
}

} // namespace

std::string explain_missing_gpu(std::span<const std::string> driver_errors, const fs::path& root) {
    const std::string_view maker = gpu_maker(root);
    if (maker.empty()) {
        return {};
    }
    std::string cause = "no installed Vulkan driver recognises it";
    for (const std::string& error : driver_errors) {
        if (error.find(".so") != std::string::npos) { // the others only say that nothing was found
            cause = "its Vulkan driver did not load: " + error;
            break;
        }
    }
    const char* remedy =
        maker == "NVIDIA" ? "in a container, add graphics to NVIDIA_DRIVER_CAPABILITIES; if nvidia_icd.json "
                            "is in an unusual place, name it in VK_DRIVER_FILES"
                          : "install Mesa's Vulkan drivers, and check that you may open /dev/dri/renderD*";
    return fmt::format("an {} GPU is present, but {} ({})", maker, cause, remedy);
}

} // namespace tessera::gpu
