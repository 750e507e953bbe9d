#include "tessera/gpu/swapchain.hpp"

#include "context.hpp"
#include "tessera/core/error.hpp"

#include <algorithm>
#include <utility>

namespace tessera::gpu {
namespace {

/// Pictures arrive already encoded, and 2D blends in display space, so the format must not encode again.
VkSurfaceFormatKHR choose_format(VkPhysicalDevice adapter, VkSurfaceKHR surface) {
    for (const VkSurfaceFormatKHR& offer :
         enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, adapter, surface)) {
        if (offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (offer.format == VK_FORMAT_B8G8R8A8_UNORM || offer.format == VK_FORMAT_R8G8B8A8_UNORM)) {
            return offer;
        }
    }
    throw Error("the display has no format with 8 bits to a channel");
}

VkPresentModeKHR choose_mode(VkPhysicalDevice adapter, VkSurfaceKHR surface, bool vsync) {
    const auto offers =
        enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, adapter, surface);
    for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
        if (!vsync && std::ranges::count(offers, mode) > 0) {
            return mode;
        }
    }
    return VK_PRESENT_MODE_FIFO_KHR;
}

uvec2 choose_size(const VkSurfaceCapabilitiesKHR& limits, uvec2 wanted) {
    const auto as_size = [](VkExtent2D extent) { return uvec2(extent.width, extent.height); };
    if (limits.currentExtent.width != UINT32_MAX) {
        return as_size(limits.currentExtent);
    }
    return glm::clamp(wanted, as_size(limits.minImageExtent), as_size(limits.maxImageExtent));
}

} // namespace

struct Swapchain::Impl {
    explicit Impl(const Device& owner) : device(owner), context(owner.context()) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        release();
        vkDestroySurfaceKHR(context.adapter.instance->handle(), surface, nullptr);
    }

    [[nodiscard]] VkSemaphore create_semaphore() {
        const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        VkSemaphore semaphore = VK_NULL_HANDLE;
        check(vkCreateSemaphore(context.device, &info, nullptr, &semaphore), "create a semaphore");
        return semaphores.emplace_back(semaphore);
    }

    /// Presenting signals nothing, so only an idle queue shows that the images are free.
    void release() {
        vkQueueWaitIdle(context.queue(Queue::main).handle);
        slots.clear();
        context.collect();
        for (; !semaphores.empty(); semaphores.pop_back()) {
            vkDestroySemaphore(context.device, semaphores.back(), nullptr);
        }
        vkDestroySwapchainKHR(context.device, std::exchange(handle, VK_NULL_HANDLE), nullptr);
    }

    void rebuild() {
        release();
        VkPhysicalDevice adapter = context.adapter.handle;
        VkSurfaceCapabilitiesKHR limits{};
        check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter, surface, &limits), "query the window");
        const uvec2 extent = choose_size(limits, size);
        if (extent.x == 0 || extent.y == 0) {
            return;
        }
        const VkSurfaceFormatKHR format = choose_format(adapter, surface);
        const VkCompositeAlphaFlagsKHR alphas = limits.supportedCompositeAlpha;
        const VkSwapchainCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
            .surface = surface,
            // A maximum of 0 means that there is none.
            .minImageCount = std::min(limits.minImageCount, limits.maxImageCount - 2) + 1,
            .imageFormat = format.format,
            .imageColorSpace = format.colorSpace,
            .imageExtent = {extent.x, extent.y},
            .imageArrayLayers = 1,
            .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
            .preTransform = limits.currentTransform,
            // The lowest bit, which is the opaque mode wherever there is one.
            .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & -alphas),
            .presentMode = choose_mode(adapter, surface, vsync),
            .clipped = VK_TRUE};
        check(vkCreateSwapchainKHR(context.device, &info, nullptr, &handle), "create the window's images");

        const ImageDesc desc{
            .name = "window", .size = extent, .format = format.format, .usage = info.imageUsage};
        for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, context.device, handle)) {
            slots.push_back({Image(device, desc, image), create_semaphore(), create_semaphore()});
        }
        spare = create_semaphore();
        spare_last_use = 0;
        out_of_date = false;
    }

    void acquire() {
        constexpr std::uint64_t patience_ns = 100'000'000; // a hidden window may never give an image back
        device.wait(spare_last_use);
        std::uint32_t index = 0;
        const VkResult result =
            vkAcquireNextImageKHR(context.device, handle, patience_ns, spare, VK_NULL_HANDLE, &index);
        note(result, "acquire the window's image");
        if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
            // The index is known only now, so the slot trades its old semaphore for the one just used.
            std::swap(spare, slots[index].acquired);
            SyncState& sync = slots[index].image.sync();
            spare_last_use = sync.last_use;
            sync = {.write_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .last_use = sync.last_use};
            current = index;
        }
    }

    void note(VkResult result, std::string_view action) {
        if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
            out_of_date = true;
        } else {
            check(result, action);
        }
    }

    Device device;
    Context& context;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    uvec2 size{0};
    bool vsync = true;
    bool out_of_date = true;
    std::vector<VkSemaphore> semaphores;
    std::vector<Slot> slots;
    std::optional<std::uint32_t> current;
    VkSemaphore spare = VK_NULL_HANDLE;
    Ticket spare_last_use = 0;
};

Swapchain::Swapchain(const Device& device, const SurfaceFactory& create_surface)
    : impl_(std::make_unique<Impl>(device)) {
    Context& context = device.context();
    impl_->surface = create_surface(context.adapter.instance->handle());
    VkBool32 supported = VK_FALSE;
    check(vkGetPhysicalDeviceSurfaceSupportKHR(context.adapter.handle, context.queue(Queue::main).family,
                                               impl_->surface, &supported),
          "query the window");
    if (supported == VK_FALSE) {
        throw Error(device.info().name +
                    " cannot present to this display; choose another device, or the CPU");
    }
}

Swapchain::~Swapchain() = default;

void Swapchain::configure(uvec2 size, bool vsync) {
    impl_->out_of_date = impl_->out_of_date || size != impl_->size || vsync != impl_->vsync;
    impl_->size = size;
    impl_->vsync = vsync;
}

const Swapchain::Slot* Swapchain::acquire() {
    if (!impl_->current && impl_->size.x > 0 && impl_->size.y > 0) {
        if (impl_->out_of_date) {
            impl_->rebuild();
        }
        if (!impl_->out_of_date) {
            impl_->acquire();
        }
    }
    return impl_->current ? &impl_->slots[*impl_->current] : nullptr;
}

void Swapchain::present() {
    const std::uint32_t index = std::exchange(impl_->current, {}).value();
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &impl_->slots[index].drawn,
                                .swapchainCount = 1,
                                .pSwapchains = &impl_->handle,
                                .pImageIndices = &index};
    impl_->note(vkQueuePresentKHR(impl_->context.queue(Queue::main).handle, &info), "present a frame");
}

bool Swapchain::is_out_of_date() const {
    return impl_->out_of_date;
}

} // namespace tessera::gpu
