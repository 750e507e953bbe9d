#pragma once

#include "tessera/core/math.hpp"
#include "tessera/gpu/device.hpp"

#include <vulkan/vulkan_core.h>

#include <span>

/// Buffers, images and samplers are shared handles, empty when default-constructed. When the last copy
/// goes, the Vulkan object is destroyed as soon as the GPU has finished all work submitted until then.
namespace tessera::gpu {

/// What the GPU was last told to do with a resource, from which the render graph derives the next barrier.
struct SyncState {
    VkPipelineStageFlags2 write_stages = 0;
    VkAccessFlags2 write_access = 0;
    VkPipelineStageFlags2 read_stages = 0; ///< readers since that write, which it is visible to
    VkAccessFlags2 read_access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    Ticket last_use = 0; ///< 0: never used
};

enum class Memory : std::uint8_t {
    device,
    upload,  ///< mapped and coherent, for the CPU to write in order
    readback ///< mapped, coherent and cached, for the CPU to read
};

struct BufferDesc {
    std::string name;
    std::uint64_t size = 0; ///< bytes
    Memory memory = Memory::device;
    bool for_both_queues = false; ///< needs no handing over between the main and the transfer queue
};

/// Usable for anything: shaders reach it by address, and it can be copied or hold indirect arguments.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Device& device, const BufferDesc& desc);

    explicit operator bool() const { return impl_ != nullptr; }
    [[nodiscard]] const BufferDesc& desc() const;
    [[nodiscard]] std::uint64_t size() const { return impl_ ? desc().size : 0; }
    [[nodiscard]] VkBuffer handle() const;
    [[nodiscard]] VkDeviceAddress address() const;
    /// Empty for Memory::device.
    [[nodiscard]] std::span<std::byte> mapped() const;
    [[nodiscard]] SyncState& sync() const;
    [[nodiscard]] bool is_shared() const { return impl_.use_count() > 1; }

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

struct ImageDesc {
    std::string name;
    uvec2 size{1};
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    std::uint32_t mips = 1;
    bool cube = false;
    /// Besides copying, which every image allows. The render graph fills this in for its own images.
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
};

[[nodiscard]] std::uint32_t full_mip_count(uvec2 size);
[[nodiscard]] uvec2 mip_size(uvec2 size, std::uint32_t mip);
/// For the uncompressed colour formats that the engine copies; throws for others.
[[nodiscard]] std::uint32_t bytes_per_texel(VkFormat format);

class Image {
public:
    Image() = default;
    Image(const Device& device, const ImageDesc& desc);
    /// Stands for an image that something else owns, such as a swapchain.
    Image(const Device& device, const ImageDesc& desc, VkImage borrowed);

    explicit operator bool() const { return impl_ != nullptr; }
    [[nodiscard]] const ImageDesc& desc() const;
    [[nodiscard]] VkImage handle() const;
    [[nodiscard]] VkImageView view() const;
    [[nodiscard]] VkImageSubresourceRange whole_range() const;
    /// The image's place in the bindless table of sampled images.
    [[nodiscard]] std::uint32_t sampled_index() const;
    /// One mip's place in the table of storage images. A cube appears as six layers, and an sRGB image as
    /// UNORM, because sRGB formats cannot be stored to.
    [[nodiscard]] std::uint32_t storage_index(std::uint32_t mip = 0) const;
    /// Gives those places back, for an image that is written once and then only sampled.
    void release_storage_indices() const;
    [[nodiscard]] SyncState& sync() const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

struct SamplerDesc {
    VkFilter magnify = VK_FILTER_LINEAR;
    VkFilter minify = VK_FILTER_LINEAR;
    VkSamplerMipmapMode mip_mode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
    bool use_mips = true;
    VkSamplerAddressMode wrap_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerAddressMode wrap_v = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    float anisotropy = 1; ///< capped at what the device offers

    auto operator<=>(const SamplerDesc&) const = default;
};

/// A sampler's place in the bindless table. Equal descriptions share one, which lives as long as the device.
/// Place 0 always holds the default description, and place 1 the same but repeating in u.
[[nodiscard]] std::uint32_t sampler_index(const Device& device, const SamplerDesc& desc = {});

} // namespace tessera::gpu
