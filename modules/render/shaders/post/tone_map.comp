#version 460
// Tone-maps one sample, adds it to those before it and, after the last, lays the average over the background
// and encodes it. Averaging after the curve keeps the edges of bright things smooth.

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"

layout(push_constant, scalar) uniform Push {
    ToneArguments args;
};

const uint curve = options & tone_curve_mask;

/// Khronos PBR Neutral, from its specification.
vec3 neutral(vec3 color) {
    const float f90 = 0.04;
    const float knee = 0.8 - f90;
    const float desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2 * f90 ? darkest - square(darkest) / (4 * f90) : f90;
    float peak = max(max_of(color), knee);
    float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
    return mix(vec3(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
}

/// Stephen Hill's fit of the ACES reference and output transforms.
vec3 aces(vec3 color) {
    const mat3 to_working =
        mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 to_display =
        mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = to_working * (color / 0.6);
    return to_display * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081));
}

/// Takes and gives premultiplied colour.
vec4 tone_map(ivec2 pixel) {
    vec4 color = fetch(args.color, pixel);
    if (has_option(tone_bloom)) {
        vec3 glow = sample_linear(args.bloom, (pixel + 0.5) / args.size).rgb * args.bloom_strength;
        color.rgb = color.rgb * (1 - args.bloom_strength) + glow;
        color.a += (1 - color.a) * saturate(max_of(glow)); // a glow has to show over nothing, too
    }
    if (curve == tone_none) {
        return color;
    }
    vec3 straight = color.rgb / max(color.a, 1e-6);
    straight = curve == tone_neutral ? neutral(straight) : (curve == tone_aces ? aces(straight) : straight);
    return vec4(clamp(straight, 0, 1), 1) * color.a;
}

vec4 finish(vec4 color) {
    color += args.background * (1 - color.a);
    if (curve == tone_none) {
        return color;
    }
    vec3 encoded = linear_to_srgb(color.rgb / max(color.a, 1e-6));
    return vec4(has_option(tone_premultiplied) ? encoded * color.a : encoded, color.a);
}

void main() {
    bool empty = args.tile_flags.at[tile_index(gl_WorkGroupID.xy)] == 0;
    bool first = args.sample_index == 0;
    bool last = args.sample_index == args.sample_count - 1;
    ivec2 pixel;
    if (empty && first == last) { // the only sample is all background, or one among many adds nothing
        vec4 background = finish(vec4(0));
        if (last) {
            FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
                imageStore(images[args.target], pixel + args.offset, background);
            }
        }
        return;
    }
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        vec4 sum = empty ? vec4(0) : tone_map(pixel);
        if (!first) {
            sum += imageLoad(images[args.sum], pixel);
        }
        if (last) {
            imageStore(images[args.target], pixel + args.offset, finish(sum / args.sample_count));
        } else {
            imageStore(images[args.sum], pixel, sum);
        }
    }
}
