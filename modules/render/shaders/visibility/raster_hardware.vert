#version 460
// Draws queued triangles. The viewport is the guard band, whose side is a power of two, so the snapped
// positions reach the hardware unchanged and it has nothing left to clip.

#include "shared/visibility.h"

layout(push_constant, scalar) uniform Push {
    RasterArguments args;
};

layout(location = 0) flat out vec3 depth_plane;
layout(location = 1) flat out ivec2 anchor;
layout(location = 2) flat out uint id;

layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Queue {
    ScreenTriangle at[];
};

void main() {
    // Past the capacity, the last triangle is drawn again; the frame is then redone with more room.
    ScreenTriangle triangle = Queue(args.queue).at[min(gl_VertexIndex / 3, args.queue_capacity - 1)];
    int corner = gl_VertexIndex % 3;
    ivec2 position = corner == 0 ? triangle.a : (corner == 1 ? triangle.b : triangle.c);
    // A division need not be exact, so the reciprocal is built from its exponent.
    gl_Position = vec4(vec2(position + subpixels / 2) *
                           uintBitsToFloat(127 - findMSB(args.views.at[0].guard_band * subpixels) << 23),
                       0.5, 1);
    depth_plane = triangle.depth_plane;
    anchor = triangle.a;
    id = triangle.id;
}
