#version 460
// Lays each pixel's blended layers over the opaque picture, in exact order however many there are.

#include "lib/each_pixel.glsl"
#include "shared/shading.h"

layout(push_constant, scalar) uniform Push {
    CompositeArguments args;
};

/// How many layers one walk along a pixel's list puts in order.
const int batch = 4;

/// Layers in order of their keys, the greatest first.
struct Batch {
    uint64_t keys[batch];
    uint layers[batch];
};

Batch empty_batch() {
    Batch kept;
    [[unroll]] for (int place = 0; place < batch; ++place) {
        kept.keys[place] = 0;
        kept.layers[place] = 0;
    }
    return kept;
}

/// Takes a layer in, and gives back the one with the least key.
void sift(inout Batch kept, inout uint64_t key, inout uint layer) {
    [[unroll]] for (int place = 0; place < batch; ++place) {
        bool greater = key > kept.keys[place];
        uint64_t displaced_key = greater ? kept.keys[place] : key;
        uint displaced_layer = greater ? kept.layers[place] : layer;
        kept.keys[place] = greater ? key : kept.keys[place];
        kept.layers[place] = greater ? layer : kept.layers[place];
        key = displaced_key;
        layer = displaced_layer;
    }
}

/// Its visibility sample: greater is nearer.
uint64_t key_of(uint layer) {
    return pack64(uvec2(args.layers.at[layer].id, args.layers.at[layer].depth));
}

// What the layers so far add, and the share of the light behind that they let through.
vec3 light;
vec3 through;

bool shows_more() {
    return max_of(through) > 1e-5;
}

void add_behind(uint layer) {
    if (shows_more()) {
        LayerColor color = args.layer_colors.at[layer];
        vec2 middle = unpackHalf2x16(color.light_b_through_r);
        light += through * vec3(unpackHalf2x16(color.light_rg), middle.x);
        through *= vec3(middle.y, unpackHalf2x16(color.through_gb));
    }
}

/// A CPU's lists run roughly from near to far. This adds their layers a batch behind the walk, which puts
/// that much disorder right. Returns whether it was enough.
bool add_in_one_walk(uint index) {
    Batch held = empty_batch();
    uint64_t last_added = 0;
    int left = batch;
    do {
        uint64_t key = ~0UL; // pushes out what is held
        uint layer = index;
        if (index != no_index) {
            key = ~key_of(index);
            index = args.layers.at[index].next;
        } else {
            --left;
        }
        sift(held, key, layer);
        if (key < last_added) {
            return false;
        }
        last_added = key;
        if (key != 0) {
            add_behind(layer);
        }
    } while (left > 0);
    return true;
}

/// Each walk finds the nearest layers that are left.
void add_in_batches(uint head) {
    for (uint64_t limit = ~0UL; limit != 0 && shows_more();) {
        Batch nearest = empty_batch();
        for (uint index = head; index != no_index; index = args.layers.at[index].next) {
            uint64_t key = key_of(index);
            key = key < limit ? key : 0;
            uint layer = index;
            sift(nearest, key, layer);
        }
        [[unroll]] for (int place = 0; place < batch; ++place) {
            if (nearest.keys[place] != 0) {
                add_behind(nearest.layers[place]);
            }
        }
        limit = nearest.keys[batch - 1];
    }
}

void composite(ivec2 pixel, uint head) {
    light = vec3(0);
    through = vec3(1);
    if (!on_cpu || !add_in_one_walk(head)) {
        light = vec3(0);
        through = vec3(1);
        add_in_batches(head);
    }
    vec4 behind = imageLoad(images[args.color], pixel);
    float alpha = 1 - (1 - behind.a) * dot(through, vec3(1.0 / 3));
    imageStore(images[args.color], pixel, vec4(min(light + through * behind.rgb, max_half), alpha));
}

void main() {
    uintPtr heads = uintPtr(uint64_t(args.layers) + uint64_t(args.layer_capacity) * layer_bytes);
    // A workgroup takes a run of pixels along a row, not a tile, because that is how their layers lie in
    // memory.
    const uint run = tile_side * tile_side;
    uint end = min((tile_index(gl_WorkGroupID.xy) + 1) * run, args.size.x * args.size.y * gl_NumWorkGroups.z);
    for (uint texel = tile_index(gl_WorkGroupID.xy) * run + gl_LocalInvocationIndex; texel < end;
         texel += group_size) {
        uint head = heads.at[texel];
        if (head != no_index) {
            composite(ivec2(texel % args.size.x, texel / args.size.x), head);
        }
    }
}
