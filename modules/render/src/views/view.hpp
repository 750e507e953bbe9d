#pragma once

#include "shared/scene.h"
#include "tessera/render/frame.hpp"

/// The maths of views, on the CPU and with no device.
namespace tessera::render {

struct PixelRect {
    uvec2 offset{0};
    uvec2 size{0};
};

/// Neighbouring viewports round to rectangles that meet exactly.
[[nodiscard]] PixelRect to_pixels(const Viewport& viewport, uvec2 target_size);

/// The error that LOD may make in a camera's view, in pixels.
[[nodiscard]] inline float lod_pixels(const RenderSettings& settings) {
    return settings.lod ? 0.8F : 0;
}

struct ViewDesc {
    Viewpoint viewpoint;
    uvec2 size{1};
    Bounds scene;                  ///< bounds the depth of an orthographic view with no far plane
    float lod_pixels = 0;          ///< the error that LOD may make; 0 turns it off
    vec2 jitter{0};                ///< in pixels
    std::optional<PixelRect> crop; ///< draws only this part
};

/// Throws for a viewpoint that cannot make a picture.
[[nodiscard]] shader::View make_view(const ViewDesc& desc);

[[nodiscard]] inline dvec3 origin_of(const shader::View& view) {
    return dvec3(view.origin_high) + dvec3(view.origin_low);
}

/// The least and the greatest distance of a box from `origin` along `axis`.
[[nodiscard]] glm::dvec2 extent_along(const Bounds& bounds, const dvec3& origin, const dvec3& axis);

/// Where in its pixel, from -0.5 to 0.5, sample `index` of `count` is taken. No two share a row or a column.
[[nodiscard]] vec2 sample_offset(std::uint32_t index, std::uint32_t count);

} // namespace tessera::render
