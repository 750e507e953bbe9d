#version 460
// Colours each pixel by something that shading would hide; the options say what.

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"
#include "lib/fragment.glsl"
#include "shared/debug.h"

layout(push_constant, scalar) uniform Push {
    DebugArguments args;
};

/// Colours here are sRGB. Hues go from red at 0 through green and blue.
vec3 hue(float turns) {
    return 0.6 + 0.35 * cos(2 * pi * (turns - vec3(0, 1, 2) / 3));
}

uint level_of(Slot slot) {
    Geometry geometry = args.scene.geometries.at[load_instance(args.scene, slot.instance).geometry];
    LevelPtr levels = LevelPtr(word_address(args.scene, geometry.first_word));
    uint passed = 0;
    for (uint level = 0; level < geometry.level_count; ++level) {
        passed += geometry.first_word + levels.at[level].first_cluster <= slot.cluster ? 1 : 0;
    }
    return passed - 1;
}

/// In pixels. It works with homogeneous lines, which hold for corners behind the camera too.
float distance_to_edge(View view, ivec2 pixel, vec4 corners[3]) {
    vec3 point = vec3(vec2(pixel + view.first_pixel) + 0.5, 1);
    float nearest = max_half;
    [[unroll]] for (int edge = 0; edge < 3; ++edge) {
        vec3 line = cross(corners[edge].xyw, corners[(edge + 1) % 3].xyw);
        nearest = min(nearest, abs(dot(line, point)) / max(length(line.xy), 1e-30));
    }
    return nearest;
}

/// Repeats the decision of raster_clusters.comp, which the visibility buffer has no room to record.
bool is_small(vec4 corners[3]) {
    vec2 low = vec2(max_half);
    vec2 high = -low;
    bool clipped = false;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        clipped = clipped || corners[corner].z > corners[corner].w;
        low = min(low, corners[corner].xy / corners[corner].w);
        high = max(high, corners[corner].xy / corners[corner].w);
    }
    vec2 box = floor(high - 0.5) - ceil(low - 0.5) + 1;
    return !clipped && max(high.x - low.x, high.y - low.y) <= max_small_side &&
           box.x * box.y <= max_small_area;
}

vec4 to_clip(View view, Triangle triangle, Vertex vertex) {
    return view.clip_from_relative * vec4(place_point(triangle.placement, vertex.position), 1);
}

vec3 color_of(View view, ivec2 pixel, uvec2 visible) {
    Slot slot = args.slots.at[visible.x >> triangle_bits];
    Triangle triangle = load_triangle(args.scene, view, args.slots, visible.x);
    Fragment fragment = make_fragment(view, make_facet(triangle), pixel, uintBitsToFloat(visible.y));
    vec4 corners[3] = {to_clip(view, triangle, triangle.a), to_clip(view, triangle, triangle.b),
                       to_clip(view, triangle, triangle.c)};
    float light = 0.5 + 0.5 * abs(dot(fragment.normal, fragment.to_viewer));
    switch (options) {
    case debug_normals:
        return 0.5 + 0.5 * fragment.normal;
    case debug_depth:
        return vec3(saturate((args.farthest - fragment.distance) / max(args.farthest - args.nearest, 1e-30)));
    case debug_wireframe:
        return mix(vec3(0.05, 0.1, 0.2), vec3(0.85 * light),
                   saturate(1.5 * distance_to_edge(view, pixel, corners)));
    case debug_clusters:
        return light *
               hue(float((slot.cluster / cluster_words + slot.instance * 7) * 0x9E3779B9U >> 16) / 65536);
    case debug_lod:
        return light * hue(2.0 / 3 - level_of(slot) / 9.0);
    default:
        bool small = is_small(corners);
        bool in_hardware =
            (args.routing & (small ? raster_small_in_hardware : raster_large_in_hardware)) != 0;
        return light * hue(in_hardware ? 0 : (small ? 1.0 / 3 : 0.6));
    }
}

void main() {
    View view = args.view.at[0];
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
        uvec2 visible = load_sample(args.visibility, texel_index(view, pixel));
        vec4 color = vec4(0);
        if (visible.y != 0) {
            color = vec4(srgb_to_linear(color_of(view, pixel, visible)), 1);
        }
        imageStore(images[args.target], pixel, color);
    }
}
