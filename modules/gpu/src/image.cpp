#include "context.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace tessera::gpu {
namespace {

using Array = BindlessTable::Array;

VkFormat storage_format(VkFormat format) {
    return format == VK_FORMAT_R8G8B8A8_SRGB ? VK_FORMAT_R8G8B8A8_UNORM : format;
}

struct View {
    VkImageView handle = VK_NULL_HANDLE;
    std::optional<std::uint32_t> index; ///< in the bindless table
};

void retire_view(Context& context, Array array, const View& view) {
    if (view.handle == VK_NULL_HANDLE) {
        return;
    }
    context.retire([&context, array, view] {
        if (view.index) {
            context.bindless->remove(array, *view.index);
        }
        vkDestroyImageView(context.device, view.handle, nullptr);
    });
}

} // namespace

struct Image::Impl {
    Device device;
    ImageDesc desc;
    VkImage handle = VK_NULL_HANDLE;
    VmaAllocation allocation = VK_NULL_HANDLE;
    View whole;
    std::vector<View> storage; ///< by mip
    SyncState sync;

    ~Impl() {
        Context& context = device.context();
        release_storage();
        retire_view(context, Array::sampled_images, whole);
        if (allocation != VK_NULL_HANDLE) {
            context.retire([allocator = context.allocator, image = handle, memory = allocation] {
                vmaDestroyImage(allocator, image, memory);
            });
        }
    }

    void release_storage() {
        for (const View& view : std::exchange(storage, {})) {
            retire_view(device.context(), Array::storage_images, view);
        }
    }

    [[nodiscard]] VkImageView create_view(VkImageViewType type, VkFormat format, VkImageUsageFlags usage,
                                          const VkImageSubresourceRange& range) const {
        const VkImageViewUsageCreateInfo usage_info{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr,
                                                    usage};
        const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .pNext = &usage_info,
                                         .image = handle,
                                         .viewType = type,
                                         .format = format,
                                         .subresourceRange = range};
        VkImageView view = VK_NULL_HANDLE;
        check(vkCreateImageView(device.context().device, &info, nullptr, &view), "view image " + desc.name);
        return view;
    }
};

Image::Image(const Device& device, const ImageDesc& desc) : impl_(new Impl{device, desc}) {
    Context& context = device.context();
    if (std::min(desc.size.x, desc.size.y) == 0 ||
        std::max(desc.size.x, desc.size.y) > device.max_image_side()) {
        throw Error(fmt::format("image '{}': its size is {}x{}, but each side must be from 1 to {}",
                                desc.name, desc.size.x, desc.size.y, device.max_image_side()));
    }
    context.collect();

    const VkExternalMemoryImageCreateInfo on_host{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                  nullptr, host_memory_handle};
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .pNext = context.uses_host_memory ? &on_host : nullptr,
                           .flags = desc.cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                           .imageType = VK_IMAGE_TYPE_2D,
                           .format = desc.format,
                           .extent = {desc.size.x, desc.size.y, 1},
                           .mipLevels = desc.mips,
                           .arrayLayers = whole_range().layerCount,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .usage = desc.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (storage_format(desc.format) != desc.format) {
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    }
    const VmaAllocationCreateInfo allocation{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    check(vmaCreateImage(context.allocator, &info, &allocation, &impl_->handle, &impl_->allocation, nullptr),
          fmt::format("create image '{}' of {}x{}", desc.name, desc.size.x, desc.size.y));
    context.set_name(VK_OBJECT_TYPE_IMAGE, impl_->handle, desc.name);
}

Image::Image(const Device& device, const ImageDesc& desc, VkImage borrowed)
    : impl_(new Impl{device, desc, borrowed}) {}

const ImageDesc& Image::desc() const {
    return impl_->desc;
}

VkImage Image::handle() const {
    return impl_->handle;
}

VkImageSubresourceRange Image::whole_range() const {
    const bool is_depth = desc().format == VK_FORMAT_D32_SFLOAT;
    return {.aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
            .levelCount = desc().mips,
            .layerCount = desc().cube ? 6U : 1U};
}

VkImageView Image::view() const {
    if (impl_->whole.handle == VK_NULL_HANDLE) {
        impl_->whole.handle =
            impl_->create_view(desc().cube ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D, desc().format,
                               desc().usage & ~VK_IMAGE_USAGE_STORAGE_BIT, whole_range());
    }
    return impl_->whole.handle;
}

std::uint32_t Image::sampled_index() const {
    if (!impl_->whole.index) {
        impl_->whole.index = impl_->device.context().bindless->add(
            Array::sampled_images,
            {.imageView = view(), .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    }
    return *impl_->whole.index;
}

std::uint32_t Image::storage_index(std::uint32_t mip) const {
    impl_->storage.resize(desc().mips);
    View& view = impl_->storage.at(mip);
    if (view.handle == VK_NULL_HANDLE) {
        VkImageSubresourceRange range = whole_range();
        range.baseMipLevel = mip;
        range.levelCount = 1;
        view.handle = impl_->create_view(desc().cube ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                                         storage_format(desc().format), VK_IMAGE_USAGE_STORAGE_BIT, range);
    }
    if (!view.index) {
        view.index = impl_->device.context().bindless->add(
            Array::storage_images, {.imageView = view.handle, .imageLayout = VK_IMAGE_LAYOUT_GENERAL});
    }
    return *view.index;
}

void Image::release_storage_indices() const {
    impl_->release_storage();
}

SyncState& Image::sync() const {
    return impl_->sync;
}

std::uint32_t full_mip_count(uvec2 size) {
    return static_cast<std::uint32_t>(std::bit_width(std::max(size.x, size.y)));
}

uvec2 mip_size(uvec2 size, std::uint32_t mip) {
    return glm::max(size >> mip, 1U);
}

std::uint32_t bytes_per_texel(VkFormat format) {
    switch (format) {
    case VK_FORMAT_R8_UNORM:
        return 1;
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_E5B9G9R9_UFLOAT_PACK32:
    case VK_FORMAT_R32_SFLOAT:
    case VK_FORMAT_R32_UINT:
        return 4;
    case VK_FORMAT_R16G16B16A16_SFLOAT:
    case VK_FORMAT_R32G32_SFLOAT:
        return 8;
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return 16;
    default:
        throw Error(
            fmt::format("images of VkFormat {} cannot be uploaded or read back", static_cast<int>(format)));
    }
}

} // namespace tessera::gpu
