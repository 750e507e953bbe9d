#pragma once

#include "views/view.hpp"

#include <unordered_map>

namespace tessera::render {

/// Shadow maps that lie one after the other in a buffer. Cameras that need the same map share it.
struct ShadowViews {
    bool depend_on_viewer = false;   ///< as they do if the camera's distance chooses levels of detail
    std::vector<shader::View> views; ///< as each camera looks them up
    std::vector<shader::View> maps;  ///< as they are drawn
    std::uint64_t texel_count = 0;
    std::unordered_map<std::string, std::uint32_t> first_texels; ///< by the bytes of a map's view
};

/// Appends a sun's cascades, finest first, a point light's six faces, or a spot's one view.
void add_shadow_views(const PlacedLight& light, const shader::View& camera, const Bounds& scene,
                      const RenderSettings& settings, ShadowViews& shadows);

} // namespace tessera::render
