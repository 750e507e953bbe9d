#include "passes/filters.hpp"

#include <fmt/format.h>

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
    const std::span<std::byte> staging = graph.upload(graph.import(image_));
    parallel_ranges(bytes, 1U << 20U, [&](std::size_t begin, std::size_t end) {
        std::memcpy(&staging[begin], &image.bytes[begin], end - begin);
    });
    render::add_mip_passes(*store_, graph, image_);
    store_->add_upload(bytes);
    touch();
}

std::uint64_t Texture::gpu_bytes() const {
    return render::image_bytes(image_);
}

} // namespace tessera
