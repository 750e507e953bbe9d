// Arguments of the passes that work from image to image.
#ifndef TESSERA_SHARED_IMAGES_H
#define TESSERA_SHARED_IMAGES_H

#include "shared/scene.h"

BEGIN_SHARED

// The samplers that every device starts with. Both are linear in all ways.
const uint linear_sampler = 0;   ///< clamped to the edge
const uint panorama_sampler = 1; ///< repeats in u

const uint mip_srgb = 1;

struct FilterArguments {
    ivec2 size; ///< of the target
    uint source;
    uint target;
    float amount;
    uint sample_count;
    uint64_tPtr table; ///< see light_table.h
};

const uint cube_from_panorama = 0;
const uint cube_reduce = 1;
const uint cube_specular = 2;
const uint cube_irradiance = 3;
const uint cube_to_table = 4;

const uint bloom_first = 1;
const uint bloom_upwards = 2;

const uint occlusion_average = 1;

struct OcclusionArguments {
    ViewPtr view;
    ivec2 size;
    uint depth;
    uint source;
    uint target;
    float phase; ///< in [0, 1); shifts the sampling pattern from frame to frame
};

struct TemporalArguments {
    ivec2 size;
    vec2 jitter; ///< how far the picture was shifted, in pixels
    uint color;
    uint motion;
    uint history;
    uint target;
    float blend; ///< the new frame's share
};

// The low bits of the options choose the curve.
const uint tone_none = 0;
const uint tone_clamp = 1;
const uint tone_neutral = 2;
const uint tone_aces = 3;
const uint tone_curve_mask = 3;
const uint tone_bloom = 4;
const uint tone_over_background = 8; ///< the target was cleared to it, so empty tiles are skipped
const uint tone_only_layered = 16;   ///< shading has finished the other tiles

// A tile's flags. One with none is all background, and its colour is undefined.
const uint tile_drawn = 1;
const uint tile_layered = 2; ///< some pixel has blended layers

struct ToneArguments {
    uintPtr tile_flags;
    vec4 background; ///< premultiplied
    ivec2 size;
    ivec2 offset; ///< into the target
    uint color;
    uint bloom;
    uint sum; ///< of the samples so far
    uint target;
    float bloom_strength;
    uint sample_index;
    uint sample_count;
};

const uint fxaa_premultiplied = 1;

struct FxaaArguments {
    uintPtr tile_flags;
    ivec2 size;
    ivec2 offset;
    uint source;
    uint target;
};

END_SHARED
#endif
