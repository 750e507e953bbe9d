#version 460
// Ends a stencilled group: where the stencil does not let it show, brings back what was there before.

#include "lib/each_pixel.glsl"
#include "shared/queue.h"

layout(push_constant, scalar) uniform Push {
    StencilArguments args;
};

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        float alpha = fetch(args.stencil, pixel).a;
        float inside = args.threshold < 0 ? alpha : float(alpha > args.threshold);
        float shown = args.inverted != 0 ? 1 - inside : inside;
        if (shown < 1) {
            imageStore(images[args.target], pixel,
                       mix(fetch(args.before, pixel), imageLoad(images[args.target], pixel), shown));
        }
    }
}
