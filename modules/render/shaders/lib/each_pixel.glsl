// For kernels with one workgroup to a tile. In a stack of views, the workgroup's z is the view.
#ifndef TESSERA_EACH_PIXEL_GLSL
#define TESSERA_EACH_PIXEL_GLSL

#include "lib/kernel.glsl"

layout(local_size_x_id = 0) in;

/// Runs the statement that follows for each `pixel` of a tile that lies in an image of `size`.
#define FOR_EACH_PIXEL(pixel, tile, size)                                                                    \
    for (uint first_ = 0; first_ < tile_side * tile_side; first_ += group_size)                              \
        if (set_pixel(pixel, tile, first_, size))

bool set_pixel(out ivec2 pixel, uvec2 tile, uint first, ivec2 size) {
    pixel = ivec2(tile * tile_side) + pixel_in_tile(first + lane_index());
    return all(lessThan(pixel, size));
}

uint tile_index(uvec2 tile) {
    return (gl_WorkGroupID.z * gl_NumWorkGroups.y + tile.y) * gl_NumWorkGroups.x + tile.x;
}

/// Where a pixel of this workgroup's view, of `size`, lies in an image of the whole stack.
ivec2 stacked(ivec2 pixel, ivec2 size) {
    return ivec2(pixel.x, pixel.y + gl_WorkGroupID.z * size.y);
}

#endif
