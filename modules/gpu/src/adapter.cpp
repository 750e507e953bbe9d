#include "adapter.hpp"

#include "diagnosis.hpp"
#include "tessera/core/error.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

namespace tessera::gpu {
namespace {

DeviceKind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return DeviceKind::discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return DeviceKind::integrated;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return DeviceKind::cpu;
    default:
        return DeviceKind::other;
    }
}

std::uint64_t local_memory_bytes(VkPhysicalDevice device) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    std::uint64_t largest = 0;
    for (std::uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap) {
        if ((memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
            largest = std::max(largest, memory.memoryHeaps[heap].size);
        }
    }
    return largest;
}

/// NVIDIA's chips for computing hold 64 warps in each multiprocessor. Those for graphics have held 32 or 48
/// since Turing; older ones count as accelerators here, and so rasterise in compute.
bool is_compute_accelerator(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> extensions(count);
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
    if (std::ranges::none_of(extensions, [](const VkExtensionProperties& extension) {
            return std::string_view(extension.extensionName) == VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME;
        })) {
        return false;
    }
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV cores{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &cores};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return cores.shaderWarpsPerSM >= 64;
}

DeviceInfo describe(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties basics{};
    vkGetPhysicalDeviceProperties(device, &basics);
    DeviceInfo info{.name = basics.deviceName,
                    .kind = kind_of(basics.deviceType),
                    .memory_bytes = local_memory_bytes(device)};
    if (basics.apiVersion < VK_API_VERSION_1_3) {
        info.missing = "Vulkan 1.3";
        return info;
    }

    VkPhysicalDeviceSubgroupProperties subgroup{.sType =
                                                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                            .pNext = &subgroup};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    info.driver = fmt::format("{} {}", driver.driverName, driver.driverInfo);
    info.has_strong_rasteriser = info.kind != DeviceKind::cpu && !is_compute_accelerator(device);

    Features features;
    vkGetPhysicalDeviceFeatures2(device, &features.chain);
    std::vector<const char*> missing;
    for (const auto& [name, present] : features.required()) {
        if (*present == VK_FALSE) {
            missing.push_back(name);
        }
    }
    constexpr VkFlags operations =
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT;
    if ((subgroup.supportedOperations & operations) != operations) {
        missing.push_back("subgroup operations");
    }
    if (basics.limits.maxViewportDimensions[0] < 16384 || basics.limits.subPixelPrecisionBits < 8) {
        missing.push_back("16384-pixel viewports with 8 sub-pixel bits");
    }
    info.missing = fmt::to_string(fmt::join(missing, ", "));
    return info;
}

std::vector<Adapter> adapters_of(const std::shared_ptr<Instance>& instance) {
    std::vector<Adapter> adapters;
    for (VkPhysicalDevice device : instance->physical_devices()) {
        adapters.push_back({instance, device, describe(device)});
    }
    return adapters;
}

bool is_cpu(const Adapter& adapter) {
    return adapter.info.kind == DeviceKind::cpu;
}

/// Finds devices as they are asked for, because starting a driver takes up to a few hundred milliseconds.
class Survey {
public:
    explicit Survey(const DeviceDesc& desc) : log_(desc.log), extensions_(desc.surface_extensions) {
        const char* variable = std::getenv("TESSERA_VALIDATION");
        validation_ = desc.validation || (variable != nullptr && std::string_view(variable) == "1");
    }

    std::vector<Adapter> gpus() {
        std::vector<Adapter> found = adapters_of(installed());
        std::erase_if(found, is_cpu);
        if (found.empty()) {
            if (const std::string why = explain_missing_gpu(installed()->driver_errors()); !why.empty()) {
                log_(Severity::warning, why);
            }
        }
        return found;
    }

    std::vector<Adapter> cpus() {
        std::vector<Adapter> found =
            adapters_of(std::make_shared<Instance>(Drivers::bundled, validation_, log_, extensions_));
        if (found.empty()) {
            found = adapters_of(installed());
            std::erase_if(found, std::not_fn(is_cpu));
        }
        return found;
    }

    std::vector<Adapter> all() {
        std::vector<Adapter> found = gpus();
        std::ranges::move(cpus(), std::back_inserter(found));
        return found;
    }

private:
    const std::shared_ptr<Instance>& installed() {
        if (!installed_) {
            installed_ = std::make_shared<Instance>(Drivers::installed, validation_, log_, extensions_);
        }
        return installed_;
    }

    Log log_;
    std::vector<const char*> extensions_;
    bool validation_ = false;
    std::shared_ptr<Instance> installed_;
};

std::string shortfall(const Adapter& adapter) {
    return fmt::format("{} cannot be used: it lacks {}", adapter.info.name, adapter.info.missing);
}

std::optional<Adapter> best_of(const std::vector<Adapter>& adapters, const Log& log) {
    const auto best = std::ranges::min_element(adapters, {}, [](const Adapter& adapter) {
        return std::tuple(!adapter.info.missing.empty(), adapter.info.kind, ~adapter.info.memory_bytes);
    });
    if (best == adapters.end()) {
        return std::nullopt;
    }
    if (!best->info.missing.empty()) {
        log(Severity::warning, shortfall(*best));
        return std::nullopt;
    }
    return *best;
}

} // namespace

std::vector<std::pair<const char*, VkBool32*>> Features::required() {
    VkPhysicalDeviceFeatures& v10 = chain.features;
#define TESSERA_FEATURE(group, name)                                                                         \
    {                                                                                                        \
        #name, &(group).name                                                                                 \
    }
    return {TESSERA_FEATURE(v10, samplerAnisotropy),
            TESSERA_FEATURE(v10, fragmentStoresAndAtomics),
            TESSERA_FEATURE(v10, shaderInt64),
            TESSERA_FEATURE(v10, shaderSampledImageArrayDynamicIndexing),
            TESSERA_FEATURE(v10, shaderStorageImageArrayDynamicIndexing),
            TESSERA_FEATURE(v12, bufferDeviceAddress),
            TESSERA_FEATURE(v12, descriptorBindingPartiallyBound),
            TESSERA_FEATURE(v12, descriptorBindingSampledImageUpdateAfterBind),
            TESSERA_FEATURE(v12, descriptorBindingStorageImageUpdateAfterBind),
            TESSERA_FEATURE(v12, descriptorBindingUpdateUnusedWhilePending),
            TESSERA_FEATURE(v12, hostQueryReset),
            TESSERA_FEATURE(v12, runtimeDescriptorArray),
            TESSERA_FEATURE(v12, scalarBlockLayout),
            TESSERA_FEATURE(v12, shaderBufferInt64Atomics),
            TESSERA_FEATURE(v12, shaderSampledImageArrayNonUniformIndexing),
            TESSERA_FEATURE(v12, timelineSemaphore),
            TESSERA_FEATURE(v13, dynamicRendering),
            TESSERA_FEATURE(v13, maintenance4),
            TESSERA_FEATURE(v13, shaderDemoteToHelperInvocation),
            TESSERA_FEATURE(v13, synchronization2)};
#undef TESSERA_FEATURE
}

Adapter choose_adapter(const DeviceDesc& desc) {
    Survey survey(desc);
    if (desc.index) {
        const std::vector<Adapter> adapters = survey.all();
        if (*desc.index >= adapters.size()) {
            throw Error(fmt::format("there is no device {}: this machine has {}, numbered from 0",
                                    *desc.index, adapters.size()));
        }
        if (!adapters[*desc.index].info.missing.empty()) {
            throw Error(shortfall(adapters[*desc.index]));
        }
        return adapters[*desc.index];
    }
    if (!desc.force_cpu) {
        if (const auto gpu = best_of(survey.gpus(), desc.log)) {
            return *gpu;
        }
    }
    const auto cpu = best_of(survey.cpus(), desc.log);
    if (!cpu) {
        throw Error("no Vulkan device can be used: install a GPU driver, or Mesa's lavapipe 26 or later");
    }
    if (!desc.force_cpu) {
        desc.log(Severity::notice, "no usable GPU, so rendering on the CPU with " + cpu->info.name);
    }
    return *cpu;
}

std::vector<DeviceInfo> list_devices(const Log& log) {
    std::vector<DeviceInfo> devices;
    for (const Adapter& adapter : Survey({.log = log}).all()) {
        devices.push_back(adapter.info);
    }
    return devices;
}

} // namespace tessera::gpu
