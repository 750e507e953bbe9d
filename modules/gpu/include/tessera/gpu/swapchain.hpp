#pragma once

#include "tessera/gpu/resources.hpp"

namespace tessera::gpu {

/// Makes a window's surface, which the swapchain then owns.
using SurfaceFactory = std::function<VkSurfaceKHR(VkInstance)>;

/// The images of a window. Graph::acquire() and Graph::present() put them into a frame.
class Swapchain {
public:
    /// An image that is ours to draw until it is presented. Its bytes are shown as sRGB.
    struct Slot {
        Image image;
        VkSemaphore acquired = VK_NULL_HANDLE; ///< the frame waits for this
        VkSemaphore drawn = VK_NULL_HANDLE;    ///< and signals this
    };

    /// The device needs DeviceDesc::surface_extensions. Throws if it cannot present to the surface.
    Swapchain(const Device& device, const SurfaceFactory& create_surface);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    /// What the next images should be. Some surfaces dictate their own size.
    void configure(uvec2 size, bool vsync);
    /// Null while the window has no area, or no image comes free. Gives the same slot until it is presented.
    [[nodiscard]] const Slot* acquire();
    /// Call after submitting the frame that signals the slot's `drawn`.
    void present();
    /// Whether the window changed under the last image, so that it needs another.
    [[nodiscard]] bool is_out_of_date() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera::gpu
