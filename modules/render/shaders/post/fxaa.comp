#version 460
// Smooths edges in a finished, premultiplied picture, by the method of Lottes 2009, "FXAA".

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"

layout(push_constant, scalar) uniform Push {
    FxaaArguments args;
};

/// Alpha counts too, or a black outline on a transparent background would have no edge.
float brightness(vec4 color) {
    return min(luminance(color.rgb), 1) + 0.25 * color.a;
}

float brightness_at(ivec2 pixel) {
    return brightness(fetch(args.source, clamp(pixel, ivec2(0), args.size - 1)));
}

/// Walks along an edge until its brightness changes. Gives the distance, and the change.
vec2 find_end(vec2 start, vec2 direction, float on_edge, float threshold) {
    vec2 end = vec2(0);
    for (float stride = 1; stride <= 8 && abs(end.y) < threshold; stride *= 2) {
        end.x += stride;
        end.y = brightness(sample_linear(args.source, (start + direction * end.x) / args.size)) - on_edge;
    }
    return end;
}

vec4 smooth_pixel(ivec2 pixel) {
    vec4 color = fetch(args.source, pixel);
    float here = brightness(color);
    vec2 before = vec2(brightness_at(pixel - ivec2(1, 0)), brightness_at(pixel - ivec2(0, 1))) - here;
    vec2 after = vec2(brightness_at(pixel + ivec2(1, 0)), brightness_at(pixel + ivec2(0, 1))) - here;
    float highest = max(max_of(vec3(before, 0)), max(after.x, after.y));
    float range = highest + max(max_of(vec3(-before, 0)), max(-after.x, -after.y));
    if (range < max(0.0625, (here + highest) * 0.125)) {
        return color;
    }

    // The edge lies between this pixel and the neighbour that differs most.
    vec2 contrast = max(abs(before), abs(after));
    bool horizontal = contrast.y >= contrast.x;
    vec2 sides = horizontal ? vec2(before.y, after.y) : vec2(before.x, after.x);
    bool backwards = abs(sides.x) > abs(sides.y);
    float difference = backwards ? sides.x : sides.y;
    vec2 across = (horizontal ? vec2(0, 1) : vec2(1, 0)) * (backwards ? -1 : 1);

    vec2 start = pixel + 0.5 + across / 2;
    vec2 one = find_end(start, across.yx, here + difference / 2, abs(difference) / 4);
    vec2 other = find_end(start, -across.yx, here + difference / 2, abs(difference) / 4);
    vec2 nearer = one.x < other.x ? one : other;
    float step_cover = nearer.y * difference > 0 ? 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1) : 0;
    float speck = smoothstep(0, 1, abs(before.x + before.y + after.x + after.y) / (4 * range));
    float cover = max(step_cover, square(speck) * 0.5);
    return sample_linear(args.source, (pixel + 0.5 + across * cover) / args.size);
}

bool is_near_surface(ivec2 tile) {
    uint flags = 0;
    [[unroll]] for (int index = 0; index < 9; ++index) {
        ivec2 neighbour =
            clamp(tile + ivec2(index % 3, index / 3) - 1, ivec2(0), ivec2(gl_NumWorkGroups.xy) - 1);
        flags |= args.tile_flags.at[tile_index(neighbour)];
    }
    return flags != 0;
}

vec4 finish(vec4 color) {
    return has_option(fxaa_premultiplied) ? color : vec4(color.rgb / max(color.a, 1e-6), color.a);
}

void main() {
    ivec2 pixel;
    if (is_near_surface(ivec2(gl_WorkGroupID.xy))) {
        FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
            imageStore(images[args.target], pixel + args.offset, finish(smooth_pixel(pixel)));
        }
    } else if (!has_option(fxaa_over_background)) {
        vec4 background = finish(fetch(args.source, ivec2(gl_WorkGroupID.xy * tile_side)));
        FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
            imageStore(images[args.target], pixel + args.offset, background);
        }
    }
}
