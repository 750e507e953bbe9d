#include "target.hpp"

#include "passes/filters.hpp"

#include <fmt/format.h>

namespace tessera {
namespace {

TargetDesc describe(const Ref<Texture>& texture) {
    if (!texture || texture->gpu_image().desc().format == VK_FORMAT_R8G8B8A8_UNORM) {
        throw Error("a target needs an sRGB or a floating-point texture");
    }
    const bool is_float = texture->gpu_image().desc().format == VK_FORMAT_R32G32B32A32_SFLOAT;
    return {texture->size(), is_float ? PixelFormat::rgba32f : PixelFormat::rgba8};
}

} // namespace

void render::check_picture_size(uvec2 size) {
    constexpr std::uint64_t max_pixels = 1U << 27U; // keeps each of a frame's buffers within 2 GiB
    if (std::min(size.x, size.y) == 0 || std::max(size.x, size.y) > max_image_side ||
        std::uint64_t{size.x} * size.y > max_pixels) {
        throw Error(
            fmt::format("a picture of {}x{} is not possible: each side must be from 1 to {}, with at most {} "
                        "pixels in all",
                        size.x, size.y, max_image_side, max_pixels));
    }
}

Target::Target(const Resources& resources, const TargetDesc& desc)
    : impl_(std::make_unique<Impl>(resources.store(), desc)) {
    render::check_picture_size(desc.size);
    impl_->image = gpu::Image(impl_->store->device, {"target", desc.size, render::image_format(desc.format)});
}

Target::Target(const Resources& resources, Ref<Texture> texture) : Target(resources, describe(texture)) {
    impl_->store->check_owns(texture->store(), "texture");
    impl_->texture = std::move(texture);
}

Target::Target(Target&&) noexcept = default;
Target& Target::operator=(Target&&) noexcept = default;
Target::~Target() = default;

const TargetDesc& Target::desc() const {
    return impl_->desc;
}

const gpu::Image& Target::gpu_image() const {
    return impl_->image;
}

void Target::forget_history() {
    impl_->histories.clear();
    impl_->proven_load.reset();
    restart_refinement();
}

void Target::restart_refinement() {
    impl_->refinement_step = 0;
}

/// The texture is a copy so that the frame itself can show it, as it was one frame earlier.
void Target::Impl::update_texture(graph::Graph& graph) const {
    if (!texture) {
        return;
    }
    graph.copy(graph.import(image), graph.import(texture->gpu_image()));
    render::add_mip_passes(*store, graph, texture->gpu_image());
    texture->touch();
    ++store->version;
}

} // namespace tessera
