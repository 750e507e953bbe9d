#include "passes/filters.hpp"
#include "resources/halving.hpp"
#include "tessera/core/memory.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

VkFormat texture_format(PixelFormat format, ColorSpace color_space) {
    if (format == PixelFormat::rgba32f) {
        return VK_FORMAT_R32G32B32A32_SFLOAT;
    }
    return color_space == ColorSpace::srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
}

} // namespace

Texture::Texture(std::shared_ptr<render::Store> store, const Image& image, ColorSpace color_space)
    : store_(std::move(store)),
      format_(image.format),
      image_(store_->device, {.name = "texture",
                              .size = image.size,
                              .format = texture_format(image.format, color_space),
                              .mips = gpu::full_mip_count(image.size)}) {
    update(image);
}

void Texture::update(const Image& image) {
    const std::uint64_t bytes =
        std::uint64_t{size().x} * size().y * gpu::bytes_per_texel(image_.desc().format);
    if (image.size != size() || image.format != format_ || image.bytes.size() != bytes) {
        throw Error(fmt::format("texture '{}' needs an image of {}x{} in its own format, which is {} bytes",
                                name(), size().x, size().y, bytes));
    }
    graph::Graph& graph = store_->uploads;
    const graph::ImageId id = graph.import(image_);
    copy_in_parallel(image.bytes, graph.upload(id));
    // A CPU's driver takes five times as long over a mip as this does.
    const bool halves_here = store_->device.is_cpu() && format_ == PixelFormat::rgba8;
    const ColorSpace color_space =
        image_.desc().format == VK_FORMAT_R8G8B8A8_SRGB ? ColorSpace::srgb : ColorSpace::linear;
    std::span<const std::byte> above = image.bytes;
    std::uint32_t mip = 1;
    for (uvec2 from = size(); halves_here && from % 2U == uvec2(0); from /= 2U) {
        const std::span<std::byte> staging = graph.upload(id, mip++);
        render::halve(std::exchange(above, staging), from, color_space, staging);
    }
    render::add_mip_passes(*store_, graph, image_, mip);
    store_->add_upload(bytes);
    touch();
}

std::uint64_t Texture::gpu_bytes() const {
    return render::image_bytes(image_);
}

} // namespace tessera
