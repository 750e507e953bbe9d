#include "views/view.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <numeric>

namespace tessera::render {
namespace {

void check(const Viewpoint& viewpoint) {
    const Projection& lens = viewpoint.projection;
    if (!std::isfinite(glm::dot(viewpoint.position, viewpoint.position)) ||
        !(glm::length(viewpoint.rotation) > 0)) {
        throw Error("the camera's position and rotation must be finite");
    }
    if (lens.ortho_height <= 0 && !(lens.fov_degrees > 0 && lens.fov_degrees < 180 && lens.near > 0)) {
        throw Error(
            fmt::format("a perspective camera needs a field of view between 0 and 180 degrees, not {}, and a "
                        "near plane above 0, not {}",
                        lens.fov_degrees, lens.near));
    }
    if (!(lens.stretch > 0) || !std::isfinite(lens.stretch + lens.shift.x + lens.shift.y)) {
        throw Error("the camera's stretch must be above 0, and its shift finite");
    }
    if (!(lens.far > lens.near)) {
        throw Error(fmt::format("the camera's far plane, {}, must lie beyond its near plane, {}", lens.far,
                                lens.near));
    }
}

void set_projection(shader::View& view) {
    const vec4 right(view.axes[0], 0);
    const vec4 down(view.axes[1], 0);
    const vec4 forward(view.axes[2], 0);
    const vec4 one(0, 0, 0, 1);
    const vec4 w = view.orthographic != 0 ? one : forward;
    const vec4 x = right * view.focal.x + w * view.principal.x;
    const vec4 y = down * view.focal.y + w * view.principal.y;
    const vec4 z =
        view.orthographic != 0 ? (one * view.far - forward) / (view.far - view.near) : one * view.near;
    view.clip_from_relative = glm::transpose(mat4(x, y, z, w));

    const vec2 low = view.first_pixel;
    const vec2 high = view.first_pixel + view.size;
    const std::array planes{x - w * low.x,
                            w * high.x - x,
                            y - w * low.y,
                            w * high.y - y,
                            forward - one * view.near,
                            vec4(-view.axes[2], view.far)};
    std::ranges::transform(planes, view.planes,
                           [](const vec4& plane) { return plane / glm::length(vec3(plane)); });
}

} // namespace

PixelRect to_pixels(const Viewport& viewport, uvec2 target_size) {
    const auto round = [&](const vec2& place) {
        return uvec2(glm::clamp(place, 0.0F, 1.0F) * vec2(target_size) + 0.5F);
    };
    const uvec2 first = round(viewport.offset);
    return {first, glm::max(round(viewport.offset + viewport.size), first) - first};
}

glm::dvec2 extent_along(const Bounds& bounds, const dvec3& origin, const dvec3& axis) {
    const double middle = glm::dot(bounds.center() - origin, axis);
    const double reach = glm::dot(bounds.size() * 0.5, glm::abs(axis));
    return {middle - reach, middle + reach};
}

shader::View make_view(const ViewDesc& desc) {
    check(desc.viewpoint);
    const Projection& lens = desc.viewpoint.projection;
    const mat3 rotation = glm::mat3_cast(glm::normalize(desc.viewpoint.rotation));
    const bool orthographic = lens.ortho_height > 0;
    const vec2 size = desc.size;
    const Intrinsics intrinsics = lens.intrinsics(desc.size);
    const vec2 middle = desc.size / 2U;
    const PixelRect drawn = desc.crop.value_or(PixelRect{.size = desc.size});

    shader::View view{.axes = {rotation[0], -rotation[1], -rotation[2]},
                      .origin_high = desc.viewpoint.position,
                      .focal = {intrinsics.fx, intrinsics.fy},
                      .principal = size * (0.5F + lens.shift) - middle + desc.jitter,
                      .first_pixel = ivec2(drawn.offset) - ivec2(middle),
                      .size = drawn.size,
                      .near = lens.near,
                      .far = lens.far,
                      .far_depth = orthographic ? 0 : lens.near / lens.far,
                      .orthographic = orthographic ? 1U : 0U,
                      .texture_detail = 1,
                      // No larger than needed, because lavapipe's rasteriser drops some very long triangles.
                      .guard_band = static_cast<int>(
                          std::max(std::bit_ceil(std::max(desc.size.x, desc.size.y)) / 2, 1024U))};
    view.origin_low = desc.viewpoint.position - dvec3(view.origin_high);
    if (orthographic) {
        // Its depth is linear, so it should span no more than the scene does.
        const glm::dvec2 scene = desc.scene.empty()
                                     ? glm::dvec2(0)
                                     : extent_along(desc.scene, desc.viewpoint.position, view.axes[2]);
        const double margin = 0.01 * (scene.y - scene.x + lens.ortho_height);
        view.far = std::min(lens.far, static_cast<float>(std::max<double>(scene.y, lens.near) + margin));
    }
    // Towards the corners of a perspective view, a step sideways or in depth covers more pixels.
    const float stretch =
        orthographic ? 1 : glm::length(vec3(size * (0.5F + glm::abs(lens.shift)) / view.focal, 1));
    view.lod_tolerance = desc.lod_pixels / (std::max(view.focal.x, view.focal.y) * stretch);
    set_projection(view);
    return view;
}

vec2 sample_offset(std::uint32_t index, std::uint32_t count) {
    auto stride = static_cast<std::uint64_t>(std::lround(count / std::numbers::phi));
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    return (vec2(index, (index * stride + count / 4) % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

} // namespace tessera::render
