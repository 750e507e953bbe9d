#pragma once

#include "tessera/scene/scene.hpp"

namespace tessera::viewer {

/// For Camera::add_passes: draws a line of `width` pixels round the entities.
[[nodiscard]] std::function<void(ViewImages&)> outline_passes(const gpu::Pipeline& pipeline,
                                                              std::span<const Entity> entities, int width);

[[nodiscard]] gpu::Pipeline make_outline_pipeline(const gpu::Device& device);

} // namespace tessera::viewer
