#version 460
// Copies a texture into display space, where 2D filters and blends.

#include "lib/each_pixel.glsl"

#include "lib/color.glsl"
#include "queue/paint.glsl"

layout(push_constant, scalar) uniform Push {
    ConvertArguments args;
};

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        vec4 color = fetch(args.source, pixel);
        color = args.source_holds == holds_premultiplied ? unpremultiply(color) : color;
        color.rgb = args.source_is_linear != 0 ? linear_to_srgb(color.rgb) : color.rgb;
        color = round(clamp(color, 0, 1) * 255) / 255; // devices may round what is stored either way
        imageStore(images[args.target], pixel, args.premultiply != 0 ? premultiply(color) : color);
    }
}
