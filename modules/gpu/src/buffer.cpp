#include "context.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera::gpu {

VmaAllocationCreateInfo allocation_for(Memory memory, std::uint64_t size) {
    if (memory == Memory::device) {
        return {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    }
    const VmaAllocationCreateFlags access = memory == Memory::upload
                                                ? VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT
                                                : VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
    // Pinning host memory takes time by the byte, so a large buffer should not bring a larger block with it.
    const VmaAllocationCreateFlags alone = size >= 2U << 20U ? VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT : 0;
    return {.flags = access | alone | VMA_ALLOCATION_CREATE_MAPPED_BIT,
            .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
            .requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
}

struct Buffer::Impl {
    Device device;
    BufferDesc desc;
    VkBuffer handle = VK_NULL_HANDLE;
    VmaAllocation allocation = VK_NULL_HANDLE;
    VkDeviceAddress address = 0;
    std::span<std::byte> mapped;
    SyncState sync;

    ~Impl() {
        Context& context = device.context();
        context.retire([allocator = context.allocator, buffer = handle, memory = allocation] {
            vmaDestroyBuffer(allocator, buffer, memory);
        });
    }
};

Buffer::Buffer(const Device& device, const BufferDesc& desc) : impl_(new Impl{device, desc}) {
    Context& context = device.context();
    if (desc.size == 0 || desc.size > context.max_buffer_bytes) {
        throw Error(
            fmt::format("buffer '{}': its size, {} bytes, must be from 1 to this device's limit of {}",
                        desc.name, desc.size, context.max_buffer_bytes));
    }
    context.collect();

    const VkExternalMemoryBufferCreateInfo on_host{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                   nullptr, host_memory_handle};
    const std::array families{context.queue(Queue::main).family, context.queue(Queue::transfer).family};
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = context.uses_host_memory ? &on_host : nullptr,
        .size = desc.size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        .sharingMode = desc.for_both_queues && device.has_transfer_queue() ? VK_SHARING_MODE_CONCURRENT
                                                                           : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = families.size(),
        .pQueueFamilyIndices = families.data()};
    const VmaAllocationCreateInfo allocation = allocation_for(desc.memory, desc.size);
    VmaAllocationInfo allocated{};
    constexpr VkDeviceSize cache_line = 64;
    check(vmaCreateBufferWithAlignment(context.allocator, &info, &allocation, cache_line, &impl_->handle,
                                       &impl_->allocation, &allocated),
          fmt::format("create buffer '{}' of {} bytes", desc.name, desc.size));
    context.set_name(VK_OBJECT_TYPE_BUFFER, impl_->handle, desc.name);

    const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                            impl_->handle};
    impl_->address = vkGetBufferDeviceAddress(context.device, &address);
    if (desc.memory != Memory::device) {
        impl_->mapped = {static_cast<std::byte*>(allocated.pMappedData), desc.size};
    }
}

const BufferDesc& Buffer::desc() const {
    return impl_->desc;
}

VkBuffer Buffer::handle() const {
    return impl_->handle;
}

VkDeviceAddress Buffer::address() const {
    return impl_->address;
}

std::span<std::byte> Buffer::mapped() const {
    return impl_->mapped;
}

SyncState& Buffer::sync() const {
    return impl_->sync;
}

} // namespace tessera::gpu
