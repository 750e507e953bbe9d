#version 460
// Lists, for each bin, the tiles that hold its pixels, and draws the background.

#include "lib/counter.glsl"
#include "lib/each_pixel.glsl"
#include "lib/panorama.glsl"
#include "lib/scene.glsl"
#include "shared/shading.h"

layout(push_constant, scalar) uniform Push {
    ClassifyArguments args;
};

const uint has_surface = 1;
const uint has_background = 2;

shared uint bins[max_bins / 32];
shared uint tile_contents;

/// What a tile holds, found with plain loads, or 0 if it is cut off at the right. A CPU reads a whole row
/// that way in the time that one gather takes.
uint scan_tile(View view) {
    ivec2 corner = ivec2(gl_WorkGroupID.xy * tile_side);
    if (corner.x + tile_side > view.size.x) {
        return 0;
    }
    uint nearest = 0;
    uint farthest = no_index;
    [[unroll]] for (int y = 0; y < tile_side; ++y) {
        uint first = texel_index(view, min(corner + ivec2(0, y), view.size - 1));
        uint64_tPtr row = uint64_tPtr(uint64_t(args.visibility) + 8UL * first);
        [[unroll]] for (int x = 0; x < tile_side; ++x) {
            nearest |= load_depth(row, x);
            farthest = min(farthest, load_depth(row, x));
        }
    }
    return (nearest != 0 ? has_surface : 0) | (farthest == 0 ? has_background : 0);
}

void survey_tile(View view) {
    uint contents = 0;
    uint last_bin = no_index;
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
        uvec2 visible = load_sample(args.visibility, texel_index(view, pixel));
        bool covered = visible.y != 0;
        contents |= covered ? has_surface : has_background;
        if (covered && !has_option(classify_one_bin)) {
            uint bin;
            COHERENTLY(slot, (visible.x >> triangle_bits),
                       bin = args.materials.at[material_of(args.slots.at[slot])].bin);
            if (bin != last_bin) {
                atomicOr(bins[bin / 32], 1U << bin % 32);
                last_bin = bin;
            }
        }
    }
    contents = subgroupOr(contents);
    if (subgroupElect()) {
        atomicOr(tile_contents, contents);
    }
}

void list_tile(uint bin) {
    uint position = reserve(counter_at(args.counters, bin), 1, 1);
    args.bin_tiles.at[bin * gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z + position] =
        gl_WorkGroupID.x | gl_WorkGroupID.y << 10 | gl_WorkGroupID.z << 20;
}

vec4 background(View view, ivec2 pixel) {
    if (!has_option(classify_sky)) {
        return vec4(0);
    }
    vec3 direction = view.orthographic != 0 ? view.axes[2] : normalize(view.axes * unproject(view, pixel, 1));
    return vec4(min(sample_panorama(args.sky, direction) * args.sky_intensity, max_half), 1);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    View view = args.view.at[gl_WorkGroupID.z];
    if (lane < bins.length()) {
        bins[lane] = 0;
        tile_contents = 0;
    }
    barrier();
    uint scanned = on_cpu ? scan_tile(view) : 0;
    if (scanned == has_background || (scanned != 0 && has_option(classify_one_bin))) {
        tile_contents = scanned;
    } else {
        survey_tile(view);
    }
    barrier();

    bool covered = (tile_contents & has_surface) != 0;
    if (has_option(classify_one_bin)) {
        if (covered && lane == 0) {
            list_tile(args.only_bin);
        }
    } else if (lane < bins.length()) {
        for (uint left = bins[lane]; left != 0; left &= left - 1) {
            list_tile(lane * 32 + findLSB(left));
        }
    }

    bool written = covered || has_option(classify_every_tile);
    if (lane == 0) {
        args.tile_flags.at[tile_index(gl_WorkGroupID.xy)] = written ? 1 : 0;
    }
    if (written && !has_option(classify_over_background) && (tile_contents & has_background) != 0) {
        ivec2 pixel;
        FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
            if (load_depth(args.visibility, texel_index(view, pixel)) == 0) {
                imageStore(images[args.color], stacked(pixel, view.size), background(view, pixel));
            }
        }
    }
}
