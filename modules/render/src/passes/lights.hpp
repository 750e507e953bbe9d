#pragma once

#include "passes/context.hpp"
#include "shared/shading.h"

namespace tessera::render {

/// One view's lights and shadow maps on the GPU.
struct LightBuffers {
    shader::Lighting constants{};
    graph::BufferId lights;
    graph::BufferId grid;
    graph::BufferId shadow_views;
    graph::BufferId shadow_depths;
    graph::ImageId panorama;
    graph::ImageId specular;
    graph::ImageId irradiance;
    graph::ImageId brdf_table;

    /// The `shade_` options for what is present.
    [[nodiscard]] std::uint32_t shade_options() const;
    [[nodiscard]] graph::Pass declare(const graph::Pass& pass) const;
    [[nodiscard]] shader::ShadeInputs inputs(const graph::Recorder& pass) const;
};

/// Shadow maps are kept until the scene or their views change.
struct ShadowCache {
    gpu::Buffer depths;
    std::vector<shader::View> views;
    std::uint64_t scene_version = 0;
};

/// `camera` must not be jittered, or the shadows would differ for every sample.
[[nodiscard]] LightBuffers add_light_passes(PassContext& context, const Lighting& lighting,
                                            const shader::View& camera, ShadowCache& cache);

} // namespace tessera::render
