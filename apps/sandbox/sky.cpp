#include "sky.hpp"

#include <numbers>

namespace tessera::sandbox {
namespace {

using glm::clamp;
using glm::mix;
using glm::smoothstep;
using uint = std::uint32_t;

#define SHARED_FUNCTION inline
#include "sky.h"
#include "spirv.inc"

static_assert(sizeof(SkyArguments) == 120);

constexpr float pi = std::numbers::pi_v<float>;
// In blocks.
constexpr double cloud_altitude = 900;
constexpr double cloud_size = 700;
constexpr double wind_per_hour = 300;

/// Between the colours of night, sunset and day, by the sun's height.
vec3 by_time(float height, const vec3& night, const vec3& sunset, const vec3& day) {
    return mix(mix(night, sunset, smoothstep(-0.25F, 0.02F, height)), day, smoothstep(0.0F, 0.4F, height));
}

SkyColors colors_at(double hour) {
    const auto angle = static_cast<float>(hour / 12 * pi);
    const vec3 to_sun = glm::normalize(vec3(std::sin(angle), -std::cos(angle), 0.3F));
    return {to_sun, by_time(to_sun.y, {0.022, 0.03, 0.062}, {0.10, 0.15, 0.34}, {0.13, 0.30, 0.78}),
            by_time(to_sun.y, {0.055, 0.068, 0.11}, {0.52, 0.42, 0.42}, {0.62, 0.75, 0.92}),
            by_time(to_sun.y, vec3(0), {1.1, 0.38, 0.08}, {0.34, 0.29, 0.2})};
}

/// Shade would be far too blue in the light of a clear sky alone, so clouds and the ground add theirs.
Image paint_panorama(const SkyColors& sky, const vec3& cloud_color) {
    Image image = Image::blank({128, 64}, PixelFormat::rgba32f);
    for (uint index = 0; index < image.size.x * image.size.y; ++index) {
        const uvec2 texel(index % image.size.x, index / image.size.x);
        const vec2 angles = (vec2(texel) + 0.5F) / vec2(image.size) * vec2(2 * pi, pi) - vec2(pi, 0);
        const vec3 direction(std::cos(angles.x) * std::sin(angles.y), std::cos(angles.y),
                             std::sin(angles.x) * std::sin(angles.y));
        const vec3 above =
            mix(sky_radiance(sky, direction), cloud_color, 0.4F * smoothstep(0.25F, 0.6F, direction.y));
        image.set(texel, vec4(mix(above, 0.5F * cloud_color * vec3(1, 0.95F, 0.7F),
                                  smoothstep(0.25F, 0.6F, -direction.y)),
                              1));
    }
    return image;
}

/// The sun, or the moon opposite it. Both fade out at the horizon, where one takes over from the other.
PlacedLight light_from(const vec3& to_sun) {
    const bool day = to_sun.y > 0;
    const vec3 color = day ? mix(vec3(1, 0.5, 0.22), vec3(1, 0.94, 0.84), smoothstep(0.05F, 0.5F, to_sun.y))
                           : vec3(0.6, 0.72, 1);
    const float intensity = (day ? 3.0F : 0.5F) * smoothstep(0.0F, 0.12F, std::abs(to_sun.y));
    return {
        {.color = color, .intensity = intensity, .casts_shadows = true}, dvec3(0), day ? -to_sun : to_sun};
}

void aim(SkyArguments& arguments, const Viewpoint& viewpoint, uvec2 size) {
    const float step =
        2 * std::tan(glm::radians(viewpoint.projection.fov_degrees) / 2) / static_cast<float>(size.y);
    arguments.step_x = viewpoint.rotation * vec3(step, 0, 0);
    arguments.step_y = viewpoint.rotation * vec3(0, -step, 0);
    const vec2 middle = (vec2(size) - 1.0F) / 2.0F;
    arguments.top_left =
        viewpoint.rotation * vec3(0, 0, -1) - arguments.step_x * middle.x - arguments.step_y * middle.y;
}

} // namespace

Sky::Sky(App& app)
    : app_(app), pipeline_(app.renderer().device(), gpu::ComputePipelineDesc{"sky", spirv[0].second}) {}

void Sky::update(double hour, Entity camera, double distance, bool under_water) {
    Scene& scene = app_.scene();
    const Viewpoint viewpoint = scene.viewpoint(camera);
    // The sun moves in small steps, between which shadows neither shimmer nor need drawing again.
    const SkyColors colors = colors_at(std::round(hour * 200) / 200);
    const vec3 cloud_color = by_time(colors.to_sun.y, {0.08, 0.09, 0.13}, {0.85, 0.5, 0.4}, {1.05, 1.03, 1});
    if (std::abs(hour - environment_hour_) > 0.02) {
        environment_hour_ = hour;
        scene.lighting.environment = app_.resources().create_environment(paint_panorama(colors, cloud_color));
    }
    scene.lighting.lights = {light_from(colors.to_sun)};
    scene.lighting.fog = {.density = static_cast<float>(0.25 / distance + 0.00012),
                          .end = static_cast<float>(distance),
                          .from_environment = true};

    const glm::dvec2 drift =
        glm::dvec2(viewpoint.position.x + wind_per_hour * hour, viewpoint.position.z) / cloud_size;
    SkyArguments arguments{.colors = colors,
                           .cloud_color = cloud_color,
                           .cloud_offset = glm::mod(drift, 256.0),
                           .night = smoothstep(0.05F, 0.25F, -colors.to_sun.y),
                           .cloud_height =
                               static_cast<float>((cloud_altitude - viewpoint.position.y) / cloud_size),
                           .exposure = std::exp2(scene.settings.exposure)};
    if (under_water) {
        const vec3 murk = colors.horizon * vec3(0.04, 0.2, 0.3);
        scene.lighting.fog = {.color = murk, .density = 0.06F};
        scene.lighting.lights.front().light.color *= vec3(0.3, 0.85, 1);
        arguments = {.colors = {{0, -1, 0}, murk, murk, vec3(0)}, .exposure = arguments.exposure};
    }
    scene.registry().get<Camera>(camera).add_passes = [this, arguments, viewpoint](ViewImages& view) {
        view.graph.add_pass("sky")
            .modifies(view.color)
            .run([=, this, size = view.size, color = view.color](const graph::Recorder& pass) {
                SkyArguments aimed = arguments;
                aim(aimed, viewpoint, size);
                aimed.color = pass.storage(color);
                pass.dispatch(pipeline_, aimed, {divide_up(size, uvec2(8)), 1});
            });
    };
}

} // namespace tessera::sandbox
