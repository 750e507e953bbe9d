#version 460
// Tone-maps one sample, adds it to those before it and, after the last, lays the average over the background
// and encodes it. Averaging after the curve keeps the edges of bright things smooth.

#include "lib/each_pixel.glsl"

#include "post/tone_curves.glsl"

layout(push_constant, scalar) uniform Push {
    ToneArguments args;
};

const uint curve = options & tone_curve_mask;

/// Takes and gives premultiplied colour.
vec4 tone_map(ivec2 pixel) {
    vec4 color = fetch(args.color, stacked(pixel, args.size));
    if (has_option(tone_bloom)) {
        vec3 glow = sample_linear(args.bloom, (pixel + 0.5) / args.size).rgb * args.bloom_strength;
        color.rgb = color.rgb * (1 - args.bloom_strength) + glow;
        color.a += (1 - color.a) * saturate(max_of(glow)); // a glow has to show over nothing, too
    }
    if (curve == tone_none) {
        return color;
    }
    return vec4(apply_curve(curve, color.rgb * (1 / max(color.a, 1e-6))), 1) * color.a;
}

vec4 finish(vec4 color) {
    color += args.background * (1 - color.a);
    if (curve == tone_none) {
        return color;
    }
    return vec4(encode_for_display(color.rgb * (1 / max(color.a, 1e-6))), color.a);
}

void main() {
    const uint wanted = has_option(tone_only_layered) ? tile_layered : tile_drawn;
    bool empty = (args.tile_flags.at[tile_index(gl_WorkGroupID.xy)] & wanted) == 0;
    bool first = args.sample_index == 0;
    bool last = args.sample_index == args.sample_count - 1;
    ivec2 pixel;
    if (empty && first == last) { // the only sample is all background, or one among many adds nothing
        vec4 background = finish(vec4(0));
        if (last && !has_option(tone_over_background)) {
            FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
                imageStore(images[args.target], stacked(pixel, args.size) + args.offset, background);
            }
        }
        return;
    }
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        vec4 sum = empty ? vec4(0) : tone_map(pixel);
        if (!first) {
            sum += imageLoad(images[args.sum], stacked(pixel, args.size));
        }
        if (last) {
            imageStore(images[args.target], stacked(pixel, args.size) + args.offset,
                       finish(sum / args.sample_count));
        } else {
            imageStore(images[args.sum], stacked(pixel, args.size), sum);
        }
    }
}
