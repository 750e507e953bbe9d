#version 460
// Ambient occlusion from depth, after Jimenez et al. 2016, "Practical Realtime Strategies for Accurate
// Indirect Occlusion". Directions repeat every 4x4 pixels; a second run averages that pattern away.

#include "lib/each_pixel.glsl"
#include "lib/scene.glsl"

layout(push_constant, scalar) uniform Push {
    OcclusionArguments args;
};

const int slice_count = 2;
const int step_count = 5;

float load(uint image, ivec2 pixel) {
    return fetch(image, stacked(pixel, args.size)).r;
}

/// Along the view's axes. The background and what is off the screen lie at distance 0.
vec3 position_at(View view, ivec2 pixel) {
    bool inside = all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, args.size));
    return unproject(view, pixel, inside ? load(args.depth, pixel) : 0);
}

/// The step to whichever neighbour is more likely to be on the same surface.
vec3 surface_step(View view, ivec2 pixel, vec3 center, ivec2 axis) {
    vec3 forward = position_at(view, pixel + axis) - center;
    vec3 backward = center - position_at(view, pixel - axis);
    return abs(forward.z) < abs(backward.z) ? forward : backward;
}

/// The cosine, from the direction to the viewer, of the highest horizon along `reach`.
float find_horizon(View view, ivec2 pixel, vec3 center, vec3 to_viewer, vec2 reach, float phase,
                   float lowest) {
    float horizon = lowest;
    for (int index = 0; index < step_count; ++index) {
        vec2 offset = reach * square((index + phase) / step_count) + normalize(reach) * 1.5;
        vec3 point = position_at(view, pixel + round_to_int(offset));
        float distance = length(point - center);
        float nearness = point.z > 0 ? saturate(2.5 - 2.5 * distance / view.occlusion_radius) : 0;
        horizon = max(horizon, mix(lowest, dot(point - center, to_viewer) / distance - 0.03, nearness));
    }
    return horizon;
}

float estimate(View view, ivec2 pixel) {
    vec3 center = position_at(view, pixel);
    vec3 to_viewer = view.orthographic != 0 ? vec3(0, 0, -1) : -normalize(center);
    vec3 normal = normalize(cross(surface_step(view, pixel, center, ivec2(0, 1)),
                                  surface_step(view, pixel, center, ivec2(1, 0))));
    float reach =
        min(view.occlusion_radius * view.focal.y / perspective_scale(view, center.z), 0.25 * args.size.y);
    uint cell = (pixel.x & 3) + 4 * (pixel.y & 3);

    float open = 0;
    float whole = 0;
    for (int slice = 0; slice < slice_count; ++slice) {
        float angle = (slice + (cell * 7 % 16 + args.phase) / 16) * pi / slice_count;
        vec2 direction = vec2(cos(angle), sin(angle));
        vec3 side = normalize(vec3(direction, 0) - to_viewer * dot(vec3(direction, 0), to_viewer));
        vec2 in_slice = vec2(dot(normal, side), dot(normal, to_viewer));
        float tilt = atan(in_slice.x, max(in_slice.y, 1e-4));
        float phase = fract(cell * 0.3125 + args.phase * 3 + slice * 0.5);
        for (float way = -1; way <= 1; way += 2) {
            float flat_angle = tilt + way * pi / 2;
            float horizon = way * acos(clamp(find_horizon(view, pixel, center, to_viewer,
                                                          way * direction * reach, phase, cos(flat_angle)),
                                             -1, 1));
            vec2 angles = vec2(horizon, flat_angle);
            vec2 arcs = length(in_slice) * (cos(tilt) + 2 * angles * sin(tilt) - cos(2 * angles - tilt));
            open += arcs.x;
            whole += arcs.y;
        }
    }
    return whole > 0 ? saturate(open / whole) : 1;
}

float average(View view, ivec2 pixel, float distance) {
    float tolerance = 12 * perspective_scale(view, distance) / view.focal.y;
    vec2 sum = vec2(0);
    for (int index = 0; index < 16; ++index) {
        ivec2 neighbour = clamp(pixel + ivec2(index % 4, index / 4) - 1, ivec2(0), args.size - 1);
        float weight = saturate(2 - abs(load(args.depth, neighbour) - distance) / tolerance);
        sum += vec2(load(args.source, neighbour), 1) * weight;
    }
    return sum.x / sum.y;
}

void main() {
    View view = args.view.at[gl_WorkGroupID.z];
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        float distance = load(args.depth, pixel);
        float open = 1;
        if (distance > 0) {
            open = has_option(occlusion_average) ? average(view, pixel, distance) : estimate(view, pixel);
        }
        imageStore(images[args.target], stacked(pixel, args.size), vec4(open));
    }
}
