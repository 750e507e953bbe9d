#pragma once

#include "passes/context.hpp"
#include "shared/shading.h"

namespace tessera::render {

/// The lights and shadow maps of a stack of views on the GPU.
struct LightBuffers {
    /// Lights are placed and sorted for each view.
    struct Part {
        shader::Lighting constants{};
        std::size_t first_light = 0;
        std::size_t first_grid_word = 0;
    };

    std::vector<Part> views;
    graph::BufferId lights;
    graph::BufferId grid;
    graph::BufferId shadow_views;
    graph::BufferId shadow_depths;
    graph::ImageId panorama;
    graph::ImageId specular;
    graph::ImageId irradiance;
    graph::ImageId brdf_table;
    graph::BufferId light_table;
    graph::BufferId brdf_entries;
    std::uint32_t specular_side = 0;

    /// The `shade_` options for what is present.
    [[nodiscard]] std::uint32_t shade_options() const;
    [[nodiscard]] graph::Pass declare(const graph::Pass& pass) const;
    /// What is the same for all views.
    [[nodiscard]] shader::ShadeInputs shared_inputs(const graph::Recorder& pass) const;
    /// Writes a copy of that for each view, completed with the view's own part.
    void write_inputs(const shader::ShadeInputs& shared, std::span<std::byte> target) const;
};

/// Shadow maps are kept until the scene or their views change.
struct ShadowCache {
    gpu::Buffer depths;
    std::vector<shader::View> views;
    std::uint64_t scene_version = 0;
};

/// `cameras` must not be jittered, or the shadows would differ for every sample.
[[nodiscard]] LightBuffers add_light_passes(PassContext& context, const Lighting& lighting,
                                            std::span<const shader::View> cameras, ShadowCache& cache);

} // namespace tessera::render
