// What render queues hand to the GPU.
#ifndef TESSERA_SHARED_QUEUE_H
#define TESSERA_SHARED_QUEUE_H

#include "shared/prelude.h"

BEGIN_SHARED

/// A quad, or a triangle with its last corner twice.
struct Item {
    vec2 corners[4];
    /// A quad's source as x, y, width and height in 16 bits each, and its colour; or a triangle's vertices.
    uvec3 words;
    uint paint; ///< an index, and the flags below
};
READ_POINTER(Item, 48, 16)

const uint item_paint_mask = 0x0FFFFFFFU;
const uint item_exact = 1U << 28U;   ///< each pixel falls on one texel
const uint item_slanted = 1U << 29U; ///< does not fill its bounding box
const uint item_triangle = 1U << 30U;
const uint item_minified = 1U << 31U; ///< may need several taps
/// A pixel takes one tap along each axis for every so many texels that it spans.
const float texels_per_tap = 1.43F;

struct ItemVertex {
    vec3 position;
    vec2 uv;
    uint color;
};
READ_POINTER(ItemVertex, 24, 8)

struct ItemPaint {
    vec4 scissor; ///< left, top, right and bottom
    vec2 texture_size;
    uint plain;    ///< the texture's own bytes, or no_index for white
    uint smoothed; ///< the texture to filter, or no_index to take the nearest texel
    uint blend;
    uint unused;
    vec2 texel_size; ///< 1 / texture_size, which a CPU would work out again for each block
};
READ_POINTER(ItemPaint, 48, 16)
READ_POINTER(vec4, 16, 16)

// In the order of BlendMode.
const uint blend_alpha = 0;
const uint blend_premultiplied = 1;
const uint blend_additive = 2;
const uint blend_multiply = 3;
const uint blend_screen = 4;
const uint blend_custom = 5;
const uint blend_darken = 6;
const uint blend_lighten = 7;
const uint blend_overlay = 8;
const uint blend_hard_light = 9;
const uint blend_soft_light = 10;
const uint blend_color_dodge = 11;
const uint blend_color_burn = 12;
const uint blend_difference = 13;

// Options of the tile kernel, which leaves out the code for what no item needs.
const uint tiles_general = 1;     ///< slanted or minified items
const uint tiles_blend_modes = 2; ///< any but laying one colour over another
const uint tiles_plain = 4;       ///< untextured or unfiltered items

// What an image holds.
const uint holds_nothing = 0;
const uint holds_straight = 1;
const uint holds_premultiplied = 2;

struct TileArguments {
    ItemPtr items;
    ItemVertexPtr vertices;
    ItemPaintPtr paints;
    uintPtr lists; ///< where each tile's entries start, where the last one's end, and then the entries
    vec4 background;
    ivec2 size;
    uint source;
    uint source_holds;
    uint target;
    uint target_holds;
    uint is_prepared; ///< the target is already right wherever no item lies
};

struct StencilArguments {
    ivec2 size;
    uint stencil;
    uint before;
    uint target;
    uint inverted;
    float threshold; ///< below 0 for a soft edge
};

struct ConvertArguments {
    ivec2 size;
    uint source;
    uint source_holds;
    uint source_is_linear;
    uint target;
    uint premultiply;
};

struct DrawArguments {
    mat4 to_clip;
    ItemPtr items;
    ItemVertexPtr vertices;
    ItemPaintPtr paints;
    vec4Ptr parameters;
    uint paint; ///< no_index: each item's own
    uint opaque;
};

struct PictureArguments {
    vec4 depth_terms; ///< the depth at distance d is (x * d + y) / (z * d + w)
    ivec2 view_offset;
    uint color;
    uint distances;      ///< of the first view, or no_index
    float thin_distance; ///< stands in where nothing opaque was drawn; 0 is infinitely far
};

END_SHARED
#endif
