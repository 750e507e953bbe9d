#version 460
// Writes the same samples as the compute rasterisers do, with no attachments.

#include "visibility/raster.glsl"

#include "visibility/write_sample.glsl"

layout(location = 0) flat in vec3 depth_plane;
layout(location = 1) flat in ivec2 anchor;
layout(location = 2) flat in uint id;

void main() {
    View view = args.views.at[0];
    ivec2 pixel = ivec2(gl_FragCoord.xy) + view.first_pixel;
    if (!gl_HelperInvocation) { // one of those may lie outside the view
        prepare_samples(view, id);
        write_sample(view, pixel, depth_at(depth_plane, anchor, pixel), id);
    }
}
