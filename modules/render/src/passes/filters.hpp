#pragma once

#include "resources/store.hpp"
#include "tessera/render/lighting.hpp"

/// Passes that prepare images once, for all later frames to sample.
namespace tessera::render {

/// One workgroup for each tile of an image.
[[nodiscard]] inline uvec3 tiles_of(uvec2 size, std::uint32_t layers = 1) {
    return {divide_up(size, uvec2(shader::tile_side)), layers};
}

[[nodiscard]] std::uint64_t image_bytes(const gpu::Image& image);

/// Has `kernel` write each mip, from `first` on, from the one above it.
void add_reductions(graph::Graph& graph, graph::ImageId image, const gpu::Pipeline& kernel,
                    std::uint32_t first = 1);

/// Fills the mips from `first` on, and leaves the image ready to be sampled through the bindless table.
void add_mip_passes(Store& store, graph::Graph& graph, const gpu::Image& image, std::uint32_t first = 1);

/// Creates the cube maps from the panorama. One with small, bright lights needs more samples to filter
/// smoothly.
void filter_environment(Store& store, Environment::Images& images, bool has_bright_spots);

void make_brdf_table(Store& store);

} // namespace tessera::render
