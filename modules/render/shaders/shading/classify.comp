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
const uint has_layers = 4;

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
    uint first_layers = no_index;
    [[unroll]] for (int y = 0; y < tile_side; ++y) {
        uint first = texel_index(view, min(corner + ivec2(0, y), view.size - 1));
        uint64_tPtr row = uint64_tPtr(uint64_t(args.visibility) + 8UL * first);
        uintPtr heads = uintPtr(uint64_t(args.first_layers) + 4UL * first);
        [[unroll]] for (int x = 0; x < tile_side; ++x) {
            nearest |= load_depth(row, x);
            farthest = min(farthest, load_depth(row, x));
            first_layers &= has_option(classify_layers) ? heads.at[x] : no_index;
        }
    }
    return (nearest != 0 ? has_surface : 0) | (farthest == 0 ? has_background : 0) |
           (first_layers != no_index ? has_layers : 0);
}

/// Finds the bins, and adds to what the scan found.
void survey_tile(View view, uint scanned) {
    uint contents = scanned;
    uint last_slot = no_index;
    uint last_bin = no_index;
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
        uint texel = texel_index(view, pixel);
        uvec2 visible = load_sample(args.visibility, texel);
        bool covered = visible.y != 0;
        contents |= covered ? has_surface : has_background;
        if (has_option(classify_layers) && scanned == 0 && args.first_layers.at[texel] != no_index) {
            contents |= has_layers;
        }
        if (!has_option(classify_one_bin) && all(bvec2(covered, visible.x >> triangle_bits != last_slot))) {
            last_slot = visible.x >> triangle_bits;
            uint bin;
            COHERENTLY(slot, last_slot, bin = args.materials.at[material_of(args.slots.at[slot])].bin);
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
        gl_WorkGroupID.x | gl_WorkGroupID.y << 10 | gl_WorkGroupID.z << 20 |
        ((tile_contents & has_layers) != 0 ? listed_with_layers : 0);
}

vec4 background(View view, ivec2 pixel) {
    if (!has_option(classify_sky)) {
        return vec4(0);
    }
    vec3 direction = view.orthographic != 0 ? view.axes[2] : normalize(view.axes * unproject(view, pixel, 1));
    return vec4(min(sample_panorama(args.sky, direction) * args.sky_intensity, max_half), 1);
}

void main() {
    uint lane = lane_index();
    View view = args.view.at[gl_WorkGroupID.z];
    if (lane < bins.length()) {
        bins[lane] = 0;
        tile_contents = 0;
    }
    barrier();
    uint scanned = on_cpu ? scan_tile(view) : 0;
    if (scanned != 0 && (has_option(classify_one_bin) || (scanned & has_surface) == 0)) {
        tile_contents = scanned;
    } else {
        survey_tile(view, scanned);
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

    bool layered = (tile_contents & has_layers) != 0;
    bool drawn = covered || layered || has_option(classify_every_tile);
    if (lane == 0) {
        args.tile_flags.at[tile_index(gl_WorkGroupID.xy)] =
            (drawn ? tile_drawn : 0) | (layered ? tile_layered : 0);
    }
    if ((has_option(classify_over_background) ? layered : drawn) && (tile_contents & has_background) != 0) {
        ivec2 pixel;
        FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
            if (load_depth(args.visibility, texel_index(view, pixel)) == 0) {
                imageStore(images[args.color], stacked(pixel, view.size), background(view, pixel));
            }
        }
    }
}
