#version 460
// Draws the sky, with its sun, moon, stars and clouds, behind whatever covers a pixel.

#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_image_load_formatted : require

#define SHARED_FUNCTION
#include "sky.h"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform image2D images[];
layout(push_constant, scalar) uniform Push {
    SkyArguments args;
};

/// From 0 to 1. It repeats after 256 steps, so that the clouds' offset can wrap.
float chance(ivec2 point) {
    uint bits = (point.x & 255 | (point.y & 255) << 8) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    return float(bits >> 8) / (1 << 24);
}

float value_noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 share = smoothstep(0, 1, point - cell);
    return mix(mix(chance(cell), chance(cell + ivec2(1, 0)), share.x),
               mix(chance(cell + ivec2(0, 1)), chance(cell + 1), share.x), share.y);
}

vec3 add_clouds(vec3 sky, vec3 direction) {
    vec2 point = args.cloud_offset + direction.xz * (args.cloud_height / direction.y);
    float density = 0;
    for (float weight = 0.52; weight > 0.03; weight /= 2) {
        density += weight * value_noise(point);
        point = mat2(2, 1, -1, 2) * point;
    }
    float cover = smoothstep(0.55, 0.68, density) * smoothstep(0.03, 0.22, direction.y);
    return mix(sky, args.cloud_color * mix(1, 0.7, smoothstep(0.62, 0.85, density)), 0.92 * cover);
}

float disc(vec3 direction, vec3 center, float radius, float pixel) {
    return smoothstep(-pixel, pixel, radius - distance(direction, center));
}

/// Each cell of a grid that turns with the sun may hold one.
float stars(vec3 direction, float pixel) {
    const float cells = 48;
    vec3 east = normalize(cross(args.colors.to_sun, vec3(0, 0, 1)));
    vec3 point = direction * mat3(args.colors.to_sun, east, cross(args.colors.to_sun, east)) * cells;
    ivec3 cell = ivec3(floor(point));
    float luck = chance(cell.xy + 101 * cell.z * ivec2(1, 3));
    vec3 center = cell + 0.3 + 0.4 * fract(luck * vec3(131, 277, 571));
    return max(12 * luck - 10.5, 0) *
           smoothstep(max(1.4 * pixel * cells, 0.09), 0, distance(point, normalize(center) * cells));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(images[args.color])))) {
        return;
    }
    vec4 color = imageLoad(images[args.color], pixel);
    if (color.a >= 1) {
        return;
    }
    vec3 direction = normalize(args.top_left + args.step_x * pixel.x + args.step_y * pixel.y);
    vec3 sky = sky_radiance(args.colors, direction);
    if (direction.y > 0) {
        float size = length(args.step_y);
        float clear = smoothstep(0, 0.06, direction.y);
        sky += clear * (disc(direction, args.colors.to_sun, 0.028, size) * (20 * args.colors.glow + 2) +
                        disc(direction, -args.colors.to_sun, 0.024, size) * vec3(0.5, 0.53, 0.6));
        if (args.night > 0) {
            sky += clear * args.night * 0.4 * stars(direction, size);
        }
        if (args.cloud_height > 0 && direction.y > 0.03) {
            sky = add_clouds(sky, direction);
        }
    }
    imageStore(images[args.color], pixel, vec4(color.rgb + (1 - color.a) * args.exposure * sky, 1));
}
