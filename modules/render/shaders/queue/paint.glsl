// The colour of an item at a pixel, for the tile kernel and the hardware alike.

#include "lib/kernel.glsl"
#include "shared/queue.h"

vec4 premultiply(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 unpremultiply(vec4 color) {
    return color.a > 0 ? vec4(color.rgb * (1 / color.a), color.a) : vec4(0);
}

/// Left, top, right and bottom, in texels.
vec4 source_of(Item item, ItemPaint paint) {
    if ((item.paint & item_triangle) != 0) {
        return vec4(0, 0, paint.texture_size);
    }
    uvec4 rect = uvec4(item.words.x, item.words.x >> 16, item.words.y, item.words.y >> 16) & 0xFFFF;
    return vec4(rect.xy, rect.xy + rect.zw);
}

vec4 tint_of(ItemPaint paint, vec4 color) {
    return paint.blend == blend_custom ? color : premultiply(color);
}

// In the tile kernel all lanes share one item, which spares a CPU a loop over them.
#ifndef TEXTURE_AT
#define TEXTURE_AT(index) textures[nonuniformEXT(index)]
#define SAMPLER_AT(index) nonuniformEXT(sampler2D(textures[index], samplers[linear_sampler]))
#endif

/// UVs stay half a texel inside the source, so that its neighbours in an atlas never bleed in.
vec4 uv_limits_of(ItemPaint paint, vec4 source) {
    return (source + vec4(0.5, 0.5, -0.5, -0.5)) * paint.texel_size.xyxy;
}

vec4 tap(ItemPaint paint, vec4 limits, vec2 uv) {
    return textureLod(SAMPLER_AT(paint.smoothed), clamp(uv, limits.xy, limits.zw), 0);
}

/// Mips would mix an atlas's frames, so a pixel that spans many texels averages several taps instead.
vec4 average_taps(ItemPaint paint, vec4 limits, vec2 texel, mat2 span) {
    const float max_taps = 6;
    vec2 taps = clamp(ceil(vec2(length(span[0]), length(span[1])) / texels_per_tap), 1, max_taps);
    vec4 sum = vec4(0);
    float index = 0.5;
    do { // see WHILE
        float row = floor(index / taps.x);
        vec2 offset = span * (vec2(index - row * taps.x, row + 0.5) / taps - 0.5);
        sum += tap(paint, limits, (texel + offset) * paint.texel_size);
    } while (++index < taps.x * taps.y);
    return sum / (taps.x * taps.y);
}

vec4 nearest_texel(ItemPaint paint, vec4 source, vec2 texel) {
    if (paint.plain == no_index) {
        return vec4(1);
    }
    const float tie_break = 1.0 / 1024; // more than rounding errors, so all pixels on a border go one way
    vec2 inside = min(clamp(texel - tie_break, source.xy, source.zw - 1), paint.texture_size - 1);
    vec4 color = texelFetch(TEXTURE_AT(paint.plain), floor_to_int(inside), 0);
    return paint.blend == blend_premultiplied ? color : tint_of(paint, color);
}

bool is_smoothed(ItemPaint paint, uint flags) {
    return paint.smoothed != no_index && (flags & item_exact) == 0;
}
