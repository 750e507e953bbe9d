// The passes that Graph supplies itself: uploads, clears, copies and read-backs.

#include "graph_impl.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera::graph {
namespace {

struct Staging {
    VkBuffer buffer = VK_NULL_HANDLE;
    std::uint64_t offset = 0;
    std::span<std::byte> bytes;
};

/// Small uploads share a block.
Staging stage(Frame& frame, Pool& pool, std::uint64_t size) {
    constexpr std::uint64_t block_size = 256U << 10U;
    constexpr std::uint64_t alignment = 64;
    if (frame.staging.empty() || frame.staging_used + size > frame.staging.back().size()) {
        frame.staging.push_back(pool.take("staging", std::max(size, block_size), gpu::Memory::upload));
        frame.staging_used = 0;
    }
    const std::uint64_t offset = frame.staging_used;
    frame.staging_used += divide_up(size, alignment) * alignment;
    return {frame.staging.back().handle(), offset, frame.staging.back().mapped().subspan(offset, size)};
}

void check_range(const Frame& frame, BufferId buffer, ByteRange range) {
    const std::uint32_t index = frame.index_of(buffer);
    const std::uint64_t size = frame.resources[index].buffer_size;
    if (range.size == 0 || range.offset > size || range.size > size - range.offset) {
        throw Error(fmt::format("cannot copy {} bytes at offset {} of buffer '{}', which holds {}",
                                range.size, range.offset, frame.nodes[index].name, size));
    }
}

std::uint64_t mip_bytes(const gpu::ImageDesc& desc, std::uint32_t mip) {
    if (mip >= desc.mips) {
        throw Error(fmt::format("image '{}' has no mip {}", desc.name, mip));
    }
    const uvec2 size = gpu::mip_size(desc.size, mip);
    return std::uint64_t{size.x} * size.y * (desc.cube ? 6 : 1) * gpu::bytes_per_texel(desc.format);
}

VkBufferImageCopy mip_region(const gpu::Image& image, std::uint32_t mip, std::uint64_t buffer_offset = 0) {
    const VkImageSubresourceRange whole = image.whole_range();
    const uvec2 size = gpu::mip_size(image.desc().size, mip);
    return {.bufferOffset = buffer_offset,
            .imageSubresource = {whole.aspectMask, mip, 0, whole.layerCount},
            .imageExtent = {size.x, size.y, 1}};
}

template <typename ResourceId>
Pass add_writer(Graph& graph, const Frame& frame, std::string_view verb, ResourceId target) {
    std::pmr::string name(verb, graph.memory());
    return graph.add_pass(name.append(" ").append(frame.nodes[frame.index_of(target)].name))
        .uses(target, copy_destination);
}

void show_to_host(Graph& graph, BufferId buffer) {
    graph.add_pass("read back")
        .uses(buffer, {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT})
        .keep();
}

} // namespace

std::span<std::byte> Graph::upload(BufferId buffer, std::span<const ByteRange> ranges) {
    std::pmr::vector<VkBufferCopy> regions(memory());
    std::uint64_t total = 0;
    for (const ByteRange& range : ranges) {
        check_range(impl_->frame, buffer, range);
        if (!regions.empty() && regions.back().dstOffset + regions.back().size == range.offset) {
            regions.back().size += range.size;
        } else {
            regions.push_back({total, range.offset, range.size});
        }
        total += range.size;
    }
    if (regions.empty()) {
        return {};
    }
    const Staging staging = stage(impl_->frame, impl_->pool, total);
    for (VkBufferCopy& region : regions) {
        region.srcOffset += staging.offset;
    }
    add_writer(*this, impl_->frame, "upload", buffer)
        .run([=, regions = std::move(regions)](const Recorder& recorder) {
            vkCmdCopyBuffer(recorder.handle(), staging.buffer, recorder.buffer(buffer).handle(),
                            static_cast<std::uint32_t>(regions.size()), regions.data());
        });
    impl_->frame.passes.back().is_upload = true;
    return staging.bytes;
}

std::span<std::byte> Graph::upload(ImageId image, std::uint32_t mip) {
    const Staging staging = stage(impl_->frame, impl_->pool, mip_bytes(desc(image), mip));
    add_writer(*this, impl_->frame, "upload", image).run([=](const Recorder& recorder) {
        const VkBufferImageCopy region = mip_region(recorder.image(image), mip, staging.offset);
        vkCmdCopyBufferToImage(recorder.handle(), staging.buffer, recorder.image(image).handle(),
                               copy_destination.layout, 1, &region);
    });
    impl_->frame.passes.back().is_upload = true;
    return staging.bytes;
}

BufferId Graph::upload_bytes(std::string_view name, std::span<const std::byte> bytes) {
    if (bytes.empty()) {
        return {};
    }
    const BufferId buffer = create_buffer(name, bytes.size());
    std::ranges::copy(bytes, upload(buffer, {0, bytes.size()}).begin());
    return buffer;
}

void Graph::fill(BufferId buffer, std::uint32_t word) {
    const std::uint64_t size = impl_->frame.resources[impl_->frame.index_of(buffer)].buffer_size;
    add_writer(*this, impl_->frame, "clear", buffer).run([=](const Recorder& recorder) {
        const bool whole_words = size > 0 && size % 4 == 0;
        vkCmdFillBuffer(recorder.handle(), recorder.buffer(buffer).handle(), 0,
                        whole_words ? size : VK_WHOLE_SIZE, word);
    });
}

void Graph::clear(ImageId image, const vec4& color) {
    add_writer(*this, impl_->frame, "clear", image).run([=](const Recorder& recorder) {
        const VkClearColorValue value{.float32 = {color.r, color.g, color.b, color.a}};
        const VkImageSubresourceRange range = recorder.image(image).whole_range();
        vkCmdClearColorImage(recorder.handle(), recorder.image(image).handle(), copy_destination.layout,
                             &value, 1, &range);
    });
}

void Graph::copy(BufferId from, BufferId to, std::span<const VkBufferCopy> regions) {
    if (regions.empty()) {
        return;
    }
    for (const VkBufferCopy& region : regions) {
        check_range(impl_->frame, from, {region.srcOffset, region.size});
        check_range(impl_->frame, to, {region.dstOffset, region.size});
    }
    add_writer(*this, impl_->frame, "copy to", to)
        .uses(from, copy_source)
        .run([from, to, kept = std::pmr::vector<VkBufferCopy>(regions.begin(), regions.end(), memory())](
                 const Recorder& recorder) {
            vkCmdCopyBuffer(recorder.handle(), recorder.buffer(from).handle(), recorder.buffer(to).handle(),
                            static_cast<std::uint32_t>(kept.size()), kept.data());
        });
}

void Graph::copy(ImageId from, ImageId to, uvec2 offset) {
    const uvec2 size = desc(to).size;
    if (glm::any(glm::greaterThan(offset + size, desc(from).size))) {
        throw Error(fmt::format("image '{}' is too small to fill '{}'", desc(from).name, desc(to).name));
    }
    add_writer(*this, impl_->frame, "copy to", to).uses(from, copy_source).run([=](const Recorder& recorder) {
        const VkImageSubresourceLayers first_mip = mip_region(recorder.image(to), 0).imageSubresource;
        const ivec2 corner = offset;
        const VkImageCopy region{first_mip, {corner.x, corner.y, 0}, first_mip, {}, {size.x, size.y, 1}};
        vkCmdCopyImage(recorder.handle(), recorder.image(from).handle(), copy_source.layout,
                       recorder.image(to).handle(), copy_destination.layout, 1, &region);
    });
}

Readback Graph::read_back(BufferId buffer, ByteRange range) {
    const gpu::Buffer host = impl_->pool.take("host", range.size, gpu::Memory::readback);
    copy(buffer, import(host), {{range.offset, 0, range.size}});
    show_to_host(*this, import(host));
    return {device(), host, range.size};
}

Readback Graph::read_back(ImageId image) {
    const std::uint64_t size = mip_bytes(desc(image), 0);
    const gpu::Buffer host = impl_->pool.take("host", size, gpu::Memory::readback);
    const BufferId target = import(host);
    add_writer(*this, impl_->frame, "copy to", target)
        .uses(image, copy_source)
        .run([=](const Recorder& recorder) {
            const VkBufferImageCopy region = mip_region(recorder.image(image), 0);
            vkCmdCopyImageToBuffer(recorder.handle(), recorder.image(image).handle(), copy_source.layout,
                                   recorder.buffer(target).handle(), 1, &region);
        });
    show_to_host(*this, target);
    return {device(), host, size};
}

Readback::Readback(gpu::Device device, gpu::Buffer buffer, std::uint64_t size)
    : device_(std::move(device)),
      buffer_(std::move(buffer)),
      size_(size),
      earlier_use_(buffer_.sync().last_use) {}

bool Readback::is_ready() const {
    return buffer_ && is_submitted() && device_->is_done(buffer_.sync().last_use);
}

std::span<const std::byte> Readback::bytes() const {
    if (!buffer_ || !is_submitted()) {
        throw Error("a read-back has no bytes until its frame is submitted");
    }
    device_->wait(buffer_.sync().last_use);
    return buffer_.mapped().first(size_);
}

} // namespace tessera::graph
