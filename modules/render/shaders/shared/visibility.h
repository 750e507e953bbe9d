// What the passes that decide visibility hand to each other.
#ifndef TESSERA_SHARED_VISIBILITY_H
#define TESSERA_SHARED_VISIBILITY_H

#include "shared/scene.h"

BEGIN_SHARED

/// A visibility sample is `depth << 32 | slot << 7 | triangle`, and 0 where there is nothing. The id breaks
/// ties in depth, which is why slots are given out in the order of the instances.
const uint triangle_bits = 7;
const uint max_slots = 1U << 25U;
const uint slot_view_shift = 20;

/// One cluster of one instance in one view.
struct Slot {
    uint instance;
    uint cluster; ///< its first word in the pool
    uint material_and_view;
};
WRITE_POINTER(Slot, 12, 4)

/// Counts the items that one pass appends and the next one works on. It starts as zeros. The count goes on
/// past the capacity, so the CPU learns how much room would have been enough.
struct Counter {
    uint count;
    uint launch[4]; ///< a VkDispatchIndirectCommand, or a VkDrawIndirectCommand
    uint triangles; ///< rasterised from this list, if statistics are on
};
const uint counter_bytes = 24;
WRITE_POINTER(Counter, counter_bytes, 4)

const int subpixel_bits = 8;
const int subpixels = 1 << subpixel_bits;

/// The largest triangle that one thread draws, in pixels. Up to this the edge functions also fit 32 bits.
const int max_small_side = 32;
const int max_small_area = 64;

/// A triangle snapped to 1/256 pixel, with pixel centres at multiples of 256, and wound clockwise.
struct ScreenTriangle {
    ivec2 a;
    ivec2 b;
    ivec2 c;
    uint id;
    uint view;
    vec3 depth_plane; ///< at `a`, and the slopes in x and y
    uint band;        ///< which of its horizontal bands to draw
};
const uint screen_triangle_bytes = 48;
WRITE_POINTER(ScreenTriangle, screen_triangle_bytes, 16)

/// One blended surface at one pixel. A CPU moves a double word as fast as a word.
struct Layer {
    uint64_t visible; ///< as a visibility sample, so greater is nearer
    /// In the low word, the next in the pixel's list, or no_index. In the high one, x | y << 16 until the
    /// layer is shaded, and from then on its light's red and green as halves.
    uint64_t next_and_value;
};
const uint layer_bytes = 16;
const uint layers_in_group = 256; ///< that one workgroup shades
WRITE_POINTER(Layer, layer_bytes, 16)

const uint select_group_size = 256;
const uint select_counts = 1;  ///< only totals each group's slots
const uint select_ordered = 2; ///< takes each group's first slot from the scanned totals
const uint select_shadows = 4;
const uint select_everything = 8;

struct SelectArguments {
    Scene scene;
    ViewPtr views;
    uintPtr group_totals;
    CounterPtr counter;
    SlotPtr slots;
    uint slot_capacity;
    uint group_count;
    uvec2 shown_draws; ///< the first and the end, of the packet; shadow maps have all
    uint shows_retained;
};

const uint pyramid_from_visibility = 1;

const uint cull_occlusion = 1;
const uint cull_late = 2;
const uint cull_shadows = 4;
const uint cull_nothing = 8;
const uint cull_many_views = 16;

const uint pyramid_levels = 6;
const uint pyramid_first_shift = 2; ///< a texel of the first level covers 4x4 pixels

// Culling sorts slots into these lists, which lie one after the other with room for every slot.
const uint opaque_list = 0;
const uint occluded_list = 1;
const uint masked_list = 2;
const uint blended_list = 3;

struct CullArguments {
    Scene scene;
    ViewPtr views;
    SlotPtr slots;
    ViewPtr pyramid_view; ///< the one that the pyramid was drawn from
    uintPtr pyramid;
    CounterPtr counters; ///< indexed by the five fields below
    uintPtr lists;
    uint input_counter;
    uint opaque;
    uint occluded;
    uint masked;
    uint blended;
    uint list_for_blended; ///< shadows and picking treat blended surfaces as masked or opaque
    uint slot_capacity;
};

struct PyramidArguments {
    ViewPtr view;
    uint64_tPtr visibility;
    uintPtr pyramid;
    uint level;
};

const uint raster_depth_only = 1;
const uint raster_masked = 2;
const uint raster_blended = 4;
const uint raster_large_in_hardware = 8;
const uint raster_statistics = 16;
const uint raster_small_in_hardware = 32;

// On a CPU, one workgroup draws all the bands in some strips of rows. Those stay in its cache and need no
// atomics, and it takes the bands from lists that are roughly in order of depth.
const int strip_height = 16;
const uint strip_group_bits = 7;
const uint lists_in_strip = 128;

/// The counters of one run of the rasterisers lie together, in this order.
const uint clip_counter = 0;
const uint queue_counter = 1;

struct RasterArguments {
    Scene scene;
    ViewPtr views;
    SlotPtr slots;
    uintPtr clusters;
    /// The bands of triangles too large for one thread. Behind them are their links, the ids of triangles
    /// that must be clipped first, and the first band of each list. Only a CPU has the lists. It writes just
    /// a triangle's first band, and a link holds the next band's place and then that one's.
    ScreenTrianglePtr queue;
    uint64_tPtr target; ///< visibility samples, or 32-bit depths
    LayerPtr layers;    ///< behind them is each pixel's first
    CounterPtr counters;
    uint cluster_counter;
    uint first_counter;
    uint layer_counter;
    uint queue_capacity;
    uint layer_capacity;
    uint bin;
};

END_SHARED
#endif
