#include "views/shadow_views.hpp"

#include "shared/visibility.h"
#include "views/light_grid.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <bit>

namespace tessera::render {
namespace {

using glm::dvec2;

constexpr int max_cascade_steps = 8;
constexpr double cascade_ratio = 3;
/// Texels around a map's useful area, for the filter and the normal offset.
constexpr double border = 4;

/// A square across the sun's direction, in the sun's axes.
struct Square {
    dvec2 center{0};
    double side = 0;
};

/// Rounds a side up in steps, so that small movements do not change the size of the texels.
double stepped(double side) {
    return std::exp2(std::ceil(std::log2(side) * 8) / 8);
}

/// From the camera's axis to its farthest corner: at distance 1, or at any if it is orthographic.
dvec2 half_view(const shader::View& camera) {
    const vec2 off_center = glm::abs(camera.principal - vec2(camera.first_pixel) - vec2(camera.size) / 2.0F);
    return (vec2(camera.size) / 2.0F + off_center) / camera.focal;
}

Square square_ahead(const shader::View& camera, double distance, double side, const glm::dmat3& axes) {
    return {dvec2((origin_of(camera) + dvec3(camera.axes[2]) * distance) * axes), side};
}

/// The sphere around a perspective frustum up to `distance`. It keeps its size as the camera turns.
Square cover_frustum(const shader::View& camera, double distance, const glm::dmat3& axes) {
    const double slope = glm::length(half_view(camera));
    const double ahead = std::min(distance * (1 + slope * slope) / 2, distance);
    return square_ahead(camera, ahead, 2 * std::hypot(distance - ahead, distance * slope), axes);
}

/// The sphere around the stretch of an orthographic view's box that passes through the scene.
Square cover_box(const shader::View& camera, const Bounds& scene, dvec2 depths, const glm::dmat3& axes) {
    const dvec2 half = half_view(camera);
    const dvec3 girth = glm::abs(dvec3(camera.axes[0])) * half.x + glm::abs(dvec3(camera.axes[1])) * half.y;
    const dvec3 one = (scene.min - girth - origin_of(camera)) / dvec3(camera.axes[2]);
    const dvec3 other = (scene.max + girth - origin_of(camera)) / dvec3(camera.axes[2]);
    for (int axis = 0; axis < 3; ++axis) {
        if (camera.axes[2][axis] != 0) {
            depths = {std::max(depths.x, std::min(one[axis], other[axis])),
                      std::min(depths.y, std::max(one[axis], other[axis]))};
        }
    }
    return square_ahead(camera, (depths.x + depths.y) / 2,
                        stepped(std::hypot(depths.y - depths.x, 2 * glm::length(half))), axes);
}

Square cover_scene(const Bounds& scene, const glm::dmat3& axes) {
    const dvec2 x = extent_along(scene, dvec3(0), axes[0]);
    const dvec2 y = extent_along(scene, dvec3(0), axes[1]);
    return {dvec2(x.x + x.y, y.x + y.y) / 2.0, stepped(std::max(x.y - x.x, y.y - y.x))};
}

/// Cascades end at whole powers of the ratio, so the scene's extent decides which exist but never their size.
std::vector<Square> plan_cascades(const shader::View& camera, const Bounds& scene,
                                  const RenderSettings& settings, const glm::dmat3& axes) {
    const double reach = settings.shadow_distance;
    const dvec2 depths = extent_along(scene, origin_of(camera), camera.axes[2]);
    const double farthest = std::min({depths.y, reach, static_cast<double>(camera.far)});
    const Square whole = cover_scene(scene, axes);
    if (farthest <= 0 || !(whole.side > 0)) {
        return {};
    }
    if (camera.orthographic != 0) {
        return {std::ranges::min({whole, cover_box(camera, scene, {std::max(depths.x, 0.0), farthest}, axes)},
                                 {}, &Square::side)};
    }
    // A cascade that would be about as large as the whole scene gives way to one that covers the scene.
    const auto is_worthwhile = [&](double end) {
        return cover_frustum(camera, end, axes).side < 0.7 * whole.side;
    };
    double end =
        std::min(std::pow(cascade_ratio, std::ceil(std::log(farthest) / std::log(cascade_ratio))), reach);
    std::vector<Square> squares{is_worthwhile(end) ? cover_frustum(camera, end, axes) : whole};
    for (int step = 0; step < max_cascade_steps && squares.size() < settings.shadow_cascades; ++step) {
        end /= cascade_ratio;
        if (end > depths.x && is_worthwhile(end)) {
            squares.insert(squares.begin(), cover_frustum(camera, end, axes));
        }
    }
    return squares;
}

/// Snaps a cascade to its own texels, which stops shadows' edges from crawling as the camera moves.
std::vector<Viewpoint> sun_viewpoints(const PlacedLight& light, const shader::View& camera,
                                      const Bounds& scene, const RenderSettings& settings, double size) {
    const quat rotation = look_along(light.direction);
    const glm::dmat3 axes = glm::mat3_cast(rotation);
    const glm::dmat3 to_world =
        glm::inverse(glm::transpose(axes)); // floats leave the axes not quite orthogonal
    const dvec2 heights = extent_along(scene, dvec3(0), axes[2]);
    std::vector<Viewpoint> viewpoints;
    for (const Square& square : plan_cascades(camera, scene, settings, axes)) {
        const double texel = square.side / (size - 2 * border);
        const dvec3 place(glm::round(square.center / texel) * texel, heights.y + 0.01 * square.side);
        viewpoints.push_back(
            {to_world * place, rotation, {.ortho_height = static_cast<float>(texel * size), .near = 0}});
    }
    return viewpoints;
}

std::vector<Viewpoint> local_viewpoints(const PlacedLight& light, double size) {
    const bool narrow = light.light.type == LightType::spot && light.light.outer_degrees <= 60;
    const double slope =
        std::tan(glm::radians(narrow ? light.light.outer_degrees : 45.0)) * size / (size - 2 * border);
    const Projection projection{.fov_degrees = static_cast<float>(glm::degrees(2 * std::atan(slope))),
                                .near = range_of(light.light) * 1e-4F,
                                .far = range_of(light.light)};
    if (narrow) {
        return {{light.position, look_along(light.direction), projection}};
    }
    std::vector<Viewpoint> faces;
    for (const vec3& axis : {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}) {
        faces.push_back({light.position, look_along(axis), projection});
        faces.push_back({light.position, look_along(-axis), projection});
    }
    return faces;
}

/// Returns the map's first texel.
std::uint32_t find_or_add_map(const shader::View& view, ShadowViews& shadows) {
    const auto [entry, is_new] =
        shadows.first_texels.try_emplace(std::string(reinterpret_cast<const char*>(&view), sizeof view),
                                         static_cast<std::uint32_t>(shadows.texel_count));
    if (is_new) {
        shadows.maps.emplace_back(view).first_texel = entry->second;
        shadows.texel_count += static_cast<std::uint64_t>(view.size.x) * view.size.y;
    }
    return entry->second;
}

} // namespace

void add_shadow_views(const PlacedLight& light, const shader::View& camera, const Bounds& scene,
                      const RenderSettings& settings, ShadowViews& shadows) {
    if (scene.empty()) {
        return;
    }
    const auto picture_side = static_cast<std::uint32_t>(std::max(camera.size.x, camera.size.y));
    const std::uint32_t sun_size =
        settings.shadow_map_size.value_or(std::clamp(std::bit_ceil(2 * picture_side), 1024U, 2048U));
    const bool is_sun = light.light.type == LightType::directional;
    const std::uint32_t size = is_sun ? sun_size : std::max(sun_size / 4, 64U);

    for (const Viewpoint& viewpoint :
         is_sun ? sun_viewpoints(light, camera, scene, settings, size) : local_viewpoints(light, size)) {
        shader::View view = make_view({viewpoint, uvec2(size), scene, settings.lod ? 1.0F : 0.0F});
        const vec3 viewer = origin_of(camera) - viewpoint.position;
        view.viewer = shadows.depend_on_viewer ? viewer : vec3(0);
        view.time = camera.time;
        view.first_texel = find_or_add_map(view, shadows);
        view.viewer = viewer;
        shadows.views.push_back(view);
    }
    constexpr std::size_t max_views = 1U << (32 - shader::slot_view_shift);
    constexpr std::uint64_t max_texels = 1U << 29U;
    if (shadows.maps.size() > max_views || shadows.texel_count > max_texels) {
        throw Error(
            fmt::format("the lights in view need more than {} shadow maps or {} texels; let fewer cast "
                        "shadows, or lower shadow_map_size",
                        max_views, max_texels));
    }
}

} // namespace tessera::render
