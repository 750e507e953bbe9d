#version 460
// Makes one mip from the one above it, in linear light. Where a side is odd, each texel covers its exact
// share of three, so nothing is dropped or shifted.

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"

layout(push_constant, scalar) uniform Push {
    FilterArguments args;
};

float share(int tap, int texel, int size, int source_size) {
    if (source_size == 2 * size || source_size == 1) {
        return source_size == 1 ? 1 : 0.5;
    }
    return float(tap == 0 ? size - texel : (tap == 1 ? size : texel + 1)) / source_size;
}

void main() {
    ivec2 source_size = imageSize(images[args.source]);
    ivec2 taps = source_size - 2 * (args.size - 1);
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        vec4 sum = vec4(0);
        for (int y = 0; y < taps.y; ++y) {
            for (int x = 0; x < taps.x; ++x) {
                vec4 texel = imageLoad(images[args.source], 2 * pixel + ivec2(x, y));
                texel.rgb = has_option(mip_srgb) ? srgb_to_linear(texel.rgb) : texel.rgb;
                sum += texel * share(x, pixel.x, args.size.x, source_size.x) *
                       share(y, pixel.y, args.size.y, source_size.y);
            }
        }
        imageStore(images[args.target], pixel,
                   vec4(has_option(mip_srgb) ? linear_to_srgb(sum.rgb) : sum.rgb, sum.a));
    }
}
