#version 460
// One step down or up the chain of blurs. Bjorge 2015, "Bandwidth-Efficient Rendering": the dual filter.

#include "lib/each_pixel.glsl"

layout(push_constant, scalar) uniform Push {
    FilterArguments args;
};

/// The colour times a weight, and that weight. At first, very bright specks count less so as not to flicker.
vec4 tap(ivec2 pixel, vec2 offset) {
    vec3 color = sample_linear(args.source, (pixel + 0.5 + offset) / args.size).rgb;
    return vec4(color, 1) / (has_option(bloom_first) ? 1 + max_of(color) / 64 : 1);
}

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        float reach = has_option(bloom_upwards) ? 1 : 0.5;
        vec4 sum = 2 * tap(pixel, vec2(0)) + tap(pixel, vec2(reach, reach)) +
                   tap(pixel, vec2(reach, -reach)) + tap(pixel, vec2(-reach, reach)) +
                   tap(pixel, vec2(-reach, -reach));
        vec3 color = sum.rgb / sum.a;
        if (has_option(bloom_upwards)) {
            color = mix(imageLoad(images[args.target], pixel).rgb, color, args.amount);
        }
        imageStore(images[args.target], pixel, vec4(color, 1));
    }
}
