#version 460
// Lays each pixel's blended layers over the opaque picture, in exact order however many there are.

#include "lib/each_pixel.glsl"
#include "lib/read_ahead.glsl"
#include "shared/shading.h"

layout(push_constant, scalar) uniform Push {
    CompositeArguments args;
};

/// How many layers one walk along a pixel's list puts in order.
const int batch = 4;

/// A layer on its way through the sorting.
struct Entry {
    uint64_t key; ///< 0 for none
    uint layer;
    uint light_rg;
};

/// In order of their keys, the greatest first.
Entry kept[batch];

void keep_nothing() {
    [[unroll]] for (int place = 0; place < batch; ++place) { kept[place] = Entry(0, 0, 0); }
}

Entry either(bool first, Entry a, Entry b) {
    return Entry(first ? a.key : b.key, first ? a.layer : b.layer, first ? a.light_rg : b.light_rg);
}

/// Takes an entry in, and gives back the one with the least key.
Entry sift(Entry entry) {
    [[unroll]] for (int place = 0; place < batch; ++place) {
        bool greater = entry.key > kept[place].key;
        Entry displaced = either(greater, kept[place], entry);
        kept[place] = either(greater, entry, kept[place]);
        entry = displaced;
    }
    return entry;
}

/// Moves `index` on along its list.
Entry take(inout uint index) {
    Layer layer = args.layers.at[index];
    uvec2 next_and_value = unpack32(layer.next_and_value);
    Entry entry = Entry(layer.visible, index, next_and_value.y);
    index = next_and_value.x;
    return entry;
}

/// The layers that follow one in memory are mostly those of the pixels to its right.
const uint pixels_read_ahead = 128;

void read_layers_ahead(uint index) {
    uint64_t first = min(subgroupBroadcastFirst(index), args.layer_capacity - pixels_read_ahead);
    read_ahead(uint64_t(args.layers) + first * layer_bytes, pixels_read_ahead * layer_bytes);
    read_ahead(uint64_t(args.layer_colors) + first * 8, pixels_read_ahead * 8);
}

// What the layers so far add, and the share of the light behind that they let through.
vec3 light;
vec3 through;

bool shows_more() {
    return max_of(through) > 1e-5;
}

void add_behind(Entry entry) {
    if (all(bvec2(entry.key != 0, shows_more()))) {
        uvec2 rest = unpack32(args.layer_colors.at[entry.layer]);
        vec2 middle = unpackHalf2x16(rest.x);
        light += through * vec3(unpackHalf2x16(entry.light_rg), middle.x);
        through *= vec3(middle.y, unpackHalf2x16(rest.y));
    }
}

/// A CPU's lists run roughly from near to far. This adds their layers a batch behind the walk, which puts
/// that much disorder right. Returns whether it was enough.
bool add_in_one_walk(uint index, bool reads_ahead) {
    keep_nothing();
    uint64_t last_added = 0;
    bool in_order = true;
    int left = batch;
    do {
        Entry entry = Entry(0, 0, 0); // pushes out what is kept
        if (index != no_index) {
            if (reads_ahead) {
                read_layers_ahead(index);
            }
            entry = take(index);
        } else {
            --left;
        }
        entry.key = ~entry.key;
        entry = sift(entry);
        in_order = entry.key >= last_added;
        last_added = entry.key;
        add_behind(entry);
    } while (all(bvec2(left > 0, in_order)));
    return in_order;
}

/// Each walk finds the nearest layers that are left.
void add_in_batches(uint head) {
    for (uint64_t limit = ~0UL; limit != 0 && shows_more();) {
        keep_nothing();
        for (uint index = head; index != no_index;) {
            Entry entry = take(index);
            entry.key = entry.key < limit ? entry.key : 0;
            sift(entry);
        }
        [[unroll]] for (int place = 0; place < batch; ++place) { add_behind(kept[place]); }
        limit = kept[batch - 1].key;
    }
}

void composite(ivec2 pixel, uint head, bool reads_ahead) {
    light = vec3(0);
    through = vec3(1);
    if (!on_cpu || !add_in_one_walk(head, reads_ahead)) {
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
    // A workgroup takes a run of pixels along a row, because that is how their layers lie in memory.
    uvec2 tiles = (args.size + tile_side - 1) / tile_side;
    uint first_tile = (gl_WorkGroupID.z * tiles.y + gl_WorkGroupID.y / tile_side) * tiles.x;
    uint row = gl_WorkGroupID.z * args.size.y + gl_WorkGroupID.y;
    uint end = min((gl_WorkGroupID.x + 1) * composite_run, args.size.x);
    uint lane = lane_index();
    uint first = gl_WorkGroupID.x * composite_run;
    do {
        // A CPU's lanes are all in one tile, and skip it with a plain load.
        if (!on_cpu || (args.tile_flags.at[first_tile + first / tile_side] & tile_layered) != 0) {
            uint head = first + lane < end ? heads.at[row * args.size.x + first + lane] : no_index;
            if (head != no_index) {
                composite(ivec2(first + lane, row), head, first % pixels_read_ahead == 0);
            }
        }
    } while ((first += group_size) < end);
    keep_reads_ahead(uint64_t(heads));
}
