#include "instance.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace tessera::gpu {
namespace {

/// Libraries stay loaded: drivers start threads and register exit handlers that unloading would strand.
void* open_beside_loader(const char* name) {
    Dl_info loader{};
    dladdr(reinterpret_cast<void*>(&vkGetInstanceProcAddr), &loader);
    return dlopen(std::filesystem::path(loader.dli_fname).replace_filename(name).c_str(), RTLD_LAZY);
}

} // namespace

Instance::Instance(Drivers drivers, bool validation, Log log, std::vector<const char*> extensions)
    : log_(std::move(log)), extensions_(std::move(extensions)) {
    if (drivers == Drivers::installed) {
        // NVIDIA's driver refuses to start without this library, which most CUDA containers lack.
        dlopen("libEGL.so.1", RTLD_LAZY);
        create(nullptr, validation);
    } else if (void* lavapipe = open_beside_loader("libvulkan_lvp.so")) {
        create(
            reinterpret_cast<PFN_vkGetInstanceProcAddrLUNARG>(dlsym(lavapipe, "vk_icdGetInstanceProcAddr")),
            validation);
    }
}

void Instance::create(PFN_vkGetInstanceProcAddrLUNARG only_driver, bool validation) {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions = extensions_;
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    const VkDebugUtilsMessengerCreateInfoEXT messenger_info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = this};
    const void* chain = &messenger_info;

    const VkBool32 on = VK_TRUE;
    const VkLayerSettingEXT check_sync{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on};
    const VkLayerSettingsCreateInfoEXT settings{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, chain, 1,
                                                &check_sync};
    if (validation) {
        extensions.push_back(VK_EXT_LAYER_SETTINGS_EXTENSION_NAME);
        chain = &settings;
    }

    const VkDirectDriverLoadingInfoLUNARG driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG,
                                                 .pfnGetInstanceProcAddr = only_driver};
    const VkDirectDriverLoadingListLUNARG driver_list{VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                                      chain, VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG,
                                                      1, &driver};
    if (only_driver != nullptr) {
        extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
        chain = &driver_list;
    }

    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "Tessera",
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = chain,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validation ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    VkInstance created = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &created);
    // Drivers that cannot present to a window are of no more use to it than none.
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER ||
        (result == VK_ERROR_EXTENSION_NOT_PRESENT && !extensions_.empty())) {
        return;
    }
    check(result, "start Vulkan");
    instance_ = created;
    cleanup_.add([this] { vkDestroyInstance(instance_, nullptr); });

    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(function<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT")(
              instance_, &messenger_info, nullptr, &messenger),
          "listen to Vulkan's messages");
    cleanup_.add([this, messenger] {
        function<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT")(instance_, messenger,
                                                                                         nullptr);
    });
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
    if (instance_ == VK_NULL_HANDLE) {
        return {};
    }
    return enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_);
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                              VkDebugUtilsMessageTypeFlagsEXT type,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
    auto& self = *static_cast<Instance*>(instance);
    if (type != VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT) {
        self.log_(Severity::error, std::string("Vulkan validation: ") + data->pMessage);
    } else if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) {
        self.driver_errors_.emplace_back(data->pMessage);
    }
    return VK_FALSE;
}

} // namespace tessera::gpu
