#pragma once

#include "views/view.hpp"

namespace tessera::render {

/// Shadow maps that lie one after the other in a buffer.
struct ShadowViews {
    std::vector<shader::View> views;
    std::uint64_t texel_count = 0;
};

/// Appends a sun's cascades, finest first, a point light's six faces, or a spot's one view.
void add_shadow_views(const PlacedLight& light, const shader::View& camera, const Bounds& scene,
                      const RenderSettings& settings, ShadowViews& shadows);

} // namespace tessera::render
