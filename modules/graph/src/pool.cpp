#include "pool.hpp"

#include <algorithm>
#include <bit>

namespace tessera::graph {
namespace {

/// Pinning host memory can take longer than a frame, and uploads come in bursts of all sizes. So staging
/// buffers up to this size serve any smaller request, and are kept for longer.
constexpr std::uint64_t handy_staging_bytes = 8U << 20U;

bool is_handy(gpu::Memory memory, std::uint64_t size) {
    return memory == gpu::Memory::upload && size <= handy_staging_bytes;
}

std::uint32_t max_idle_frames(const gpu::Image& /*image*/) {
    return 8;
}

std::uint32_t max_idle_frames(const gpu::Buffer& buffer) {
    return is_handy(buffer.desc().memory, buffer.size()) ? 4096 : 8;
}

/// Eight sizes to each doubling, so that a slowly growing request is not a new buffer every frame.
std::uint64_t size_class(std::uint64_t size) {
    const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(size) / 8, 4096);
    return divide_up(std::max<std::uint64_t>(size, 1), step) * step;
}

bool interchangeable(const gpu::ImageDesc& a, const gpu::ImageDesc& b) {
    return a.size == b.size && a.format == b.format && a.mips == b.mips && a.cube == b.cube &&
           a.usage == b.usage;
}

} // namespace

gpu::Buffer Pool::take(std::string_view name, std::uint64_t least_size, gpu::Memory memory) {
    const std::uint64_t size =
        size_class(is_handy(memory, least_size) ? std::bit_ceil(least_size) : least_size);
    Entry<gpu::Buffer>* best = nullptr;
    for (Entry<gpu::Buffer>& entry : buffers_) {
        const gpu::Buffer& buffer = entry.resource;
        const bool fits = buffer.desc().memory == memory && buffer.size() >= size &&
                          (buffer.size() <= 2 * size || is_handy(memory, buffer.size()));
        if (entry.taken || !fits || (best != nullptr && best->resource.size() <= buffer.size())) {
            continue;
        }
        if (memory == gpu::Memory::device ||
            (!buffer.is_shared() && device_.is_done(buffer.sync().last_use))) {
            best = &entry;
        }
    }
    return best != nullptr
               ? best->take()
               : buffers_.emplace_back(gpu::Buffer(device_, {std::string(name), size, memory})).resource;
}

gpu::Image Pool::take(const gpu::ImageDesc& desc) {
    for (Entry<gpu::Image>& entry : images_) {
        if (!entry.taken && interchangeable(entry.resource.desc(), desc)) {
            return entry.take();
        }
    }
    return images_.emplace_back(gpu::Image(device_, desc)).resource;
}

void Pool::give_back(const gpu::SyncState& resource) {
    const auto release = [&](auto& entry) {
        entry.taken = entry.taken && &entry.resource.sync() != &resource;
    };
    std::ranges::for_each(buffers_, release);
    std::ranges::for_each(images_, release);
}

void Pool::end_frame() {
    const auto age = [](auto& entries) {
        for (auto& entry : entries) {
            entry.taken = false;
            ++entry.idle_frames;
        }
        std::erase_if(entries,
                      [](const auto& entry) { return entry.idle_frames > max_idle_frames(entry.resource); });
    };
    age(buffers_);
    age(images_);
}

} // namespace tessera::graph
