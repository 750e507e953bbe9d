#version 460
// Smooths edges in a finished picture, by the method of Lottes 2009, "FXAA". The target already holds the
// picture and the source a copy, so only pixels on edges are written. A tile first lists those, so that every
// lane has one to work on.

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"

layout(push_constant, scalar) uniform Push {
    FxaaArguments args;
};

shared uint edge_count;
shared uint edge_pixels[tile_side * tile_side];

vec4 load(ivec2 pixel) {
    return imageLoad(images[args.source], stacked(clamp(pixel, ivec2(0), args.size - 1), args.size));
}

/// Alpha counts too, or a black outline on a transparent background would have no edge.
float brightness(vec4 color) {
    return min(luminance(color.rgb), 1) + 0.25 * color.a;
}

float brightness_at(ivec2 pixel) {
    return brightness(load(pixel));
}

/// How much brighter than `here` the pixels to the left, above, to the right and below are.
vec4 neighbours_of(ivec2 pixel, float here) {
    return vec4(brightness_at(pixel - ivec2(1, 0)), brightness_at(pixel - ivec2(0, 1)),
                brightness_at(pixel + ivec2(1, 0)), brightness_at(pixel + ivec2(0, 1))) -
           here;
}
float contrast_range(vec4 neighbours) {
    return max(max_of(neighbours.xyz), max(neighbours.w, 0)) +
           max(max_of(-neighbours.xyz), max(-neighbours.w, 0));
}

void list_if_on_edge(ivec2 pixel) {
    float here = brightness_at(pixel);
    if (contrast_range(neighbours_of(pixel, here)) >= max(0.0833, here * 0.166)) {
        uint first = 0;
        uint count = subgroupAdd(1U);
        if (subgroupElect()) {
            first = atomicAdd(edge_count, count);
        }
        edge_pixels[subgroupBroadcastFirst(first) + subgroupExclusiveAdd(1U)] = pixel.x | pixel.y << 16;
    }
}

/// Walks along an edge until its brightness changes. Gives the distance, and the change.
vec2 find_end(ivec2 pixel, ivec2 across, ivec2 along, float on_edge, float threshold) {
    int distance = 0;
    float change;
    do {
        distance += distance + 1;
        ivec2 there = pixel + along * distance;
        change = (brightness_at(there) + brightness_at(there + across)) / 2 - on_edge;
    } while (distance < 15 && abs(change) < threshold);
    return vec2(0.75 * distance - 0.25, change); // the end lies somewhere within the last stride
}

vec4 smooth_pixel(ivec2 pixel) {
    vec4 color = load(pixel);
    float here = brightness(color);
    vec4 neighbours = neighbours_of(pixel, here);

    // The edge lies between this pixel and the neighbour that differs most.
    vec2 contrast = max(abs(neighbours.xy), abs(neighbours.zw));
    bool horizontal = contrast.y >= contrast.x;
    vec2 sides = horizontal ? neighbours.yw : neighbours.xz;
    bool backwards = abs(sides.x) > abs(sides.y);
    float difference = backwards ? sides.x : sides.y;
    ivec2 across = (horizontal ? ivec2(0, 1) : ivec2(1, 0)) * (backwards ? -1 : 1);

    vec2 one = find_end(pixel, across, across.yx, here + difference / 2, abs(difference) / 4);
    vec2 other = find_end(pixel, across, -across.yx, here + difference / 2, abs(difference) / 4);
    vec2 nearer = one.x < other.x ? one : other;
    float step_cover = nearer.y * difference > 0 ? 0.5 - nearer.x / (one.x + other.x) : 0;
    float speck = smoothstep(0, 1, abs(dot(neighbours, vec4(0.25))) / contrast_range(neighbours));
    float cover = max(step_cover, square(speck) * 0.5);

    vec4 beyond = load(pixel + across);
    float alpha = mix(color.a, beyond.a, cover);
    return vec4(mix(color.rgb, beyond.rgb,
                    has_option(fxaa_premultiplied) ? cover : cover * beyond.a / max(alpha, 1e-6)),
                alpha);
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

void main() {
    if (!is_near_surface(ivec2(gl_WorkGroupID.xy))) {
        return;
    }
    if (lane_index() == 0) {
        edge_count = 0;
    }
    barrier();
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        list_if_on_edge(pixel);
    }
    barrier();
    uint count = edge_count;
    for (uint item = lane_index(); item < count; item += group_size) {
        pixel = ivec2(edge_pixels[item] & 0xFFFF, edge_pixels[item] >> 16);
        imageStore(images[args.target], stacked(pixel, args.size) + args.offset, smooth_pixel(pixel));
    }
}
