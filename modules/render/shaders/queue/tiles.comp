#version 460
// Draws a run of quads and triangles. A workgroup walks the items of one tile in order, blends them in
// registers, and writes each pixel once. If all are simply laid over each other, it walks from the front
// instead, and stops where nothing further back can show.

#define TEXTURE_AT(index) textures[index]
#define SAMPLER_AT(index) sampler2D(textures[index], samplers[linear_sampler])
#include "queue/paint.glsl"

#include "queue/blend.glsl"

layout(local_size_x_id = 0) in;
layout(push_constant, scalar) uniform Push {
    TileArguments args;
};

/// A tile is eight blocks, in each of which a lane has one pixel.
const int block_count = 8;
const bool from_front = (options & tiles_blend_modes) == 0;
/// The alpha behind which everything adds up to less than a quarter of a byte's step.
const float hiding_alpha = 1 - 1.0 / 1024;

vec2 first_center;
vec4 colors[block_count];

vec2 step_to(int block) {
    return vec2(on_cpu ? block % 2 * 4 : block % 4 * 8, on_cpu ? block / 2 * 2 : block / 4 * 8);
}

vec2 center_in(int block) {
    return first_center + step_to(block);
}

/// An item, made ready for a lane: its values at the first block's pixel, and how they change from there.
/// A CPU would otherwise work much of this out again in each block.
struct Shape {
    vec4 box; ///< from that pixel
    vec4 source;
    vec2 texel;
    mat2 texel_steps;
    vec2 uv;
    mat2 uv_steps;
    vec4 uv_limits;
    vec4 color;
    mat2x4 color_steps;
    float winding;
};

Shape make_shape(Item item, ItemPaint paint) {
    Shape shape;
    vec2[4] corners = item.corners;
    shape.box.xy = max(min(min(corners[0], corners[1]), min(corners[2], corners[3])), paint.scissor.xy);
    shape.box.zw = min(max(max(corners[0], corners[1]), max(corners[2], corners[3])), paint.scissor.zw);
    mat2 sides = mat2(corners[1] - corners[0], corners[3] - corners[0]);
    mat2 to_sides = inverse(sides);
    shape.winding = sign(determinant(sides));
    shape.source = source_of(item, paint);
    shape.texel = shape.source.xy;
    shape.texel_steps =
        mat2(shape.source.z - shape.source.x, 0, 0, shape.source.w - shape.source.y) * to_sides;
    shape.color = unpackUnorm4x8(item.words.z);
    shape.color = has_option(tiles_general) ? shape.color : premultiply(shape.color);
    shape.color_steps = mat2x4(0);
    if (has_option(tiles_general)) {
        // A CPU loads even in a branch that no lane takes, so a quad must name vertices that exist.
        bool is_triangle = (item.paint & item_triangle) != 0;
        uvec3 indices = is_triangle ? item.words : uvec3(0);
        if (is_triangle) {
            ItemVertex a = args.vertices.at[indices.x];
            ItemVertex b = args.vertices.at[indices.y];
            ItemVertex c = args.vertices.at[indices.z];
            vec2 size = paint.texture_size;
            shape.texel = a.uv * size;
            shape.texel_steps = mat2((b.uv - a.uv) * size, (c.uv - a.uv) * size) * to_sides;
            shape.color = unpackUnorm4x8(a.color);
            shape.color_steps =
                mat2x4(unpackUnorm4x8(b.color) - shape.color, unpackUnorm4x8(c.color) - shape.color) *
                to_sides;
        }
    }
    shape.box -= first_center.xyxy;
    shape.texel += shape.texel_steps * (first_center - corners[0]);
    shape.color += has_option(tiles_general) ? shape.color_steps * (first_center - corners[0]) : vec4(0);
    shape.uv = shape.texel * paint.texel_size;
    shape.uv_steps = mat2(shape.texel_steps[0] * paint.texel_size, shape.texel_steps[1] * paint.texel_size);
    shape.uv_limits = uv_limits_of(paint, shape.source);
    return shape;
}

/// Both items that share an edge get the same number with opposite signs, so a pixel goes to exactly one.
/// On the edge itself the top-left rule decides, as in hardware.
bool is_inside_edge(vec2 from, vec2 to, float winding, vec2 point) {
    vec2 inwards = vec2(from.y - to.y, to.x - from.x) * winding;
    precise vec2 terms = inwards * (point - (from.x < to.x || (from.x == to.x && from.y < to.y) ? from : to));
    return terms.x > -terms.y ||
           (terms.x == -terms.y && (inwards.x > 0 || (inwards.x == 0 && inwards.y >= 0)));
}

bool covers(Item item, Shape shape, int block) {
    vec2 offset = step_to(block);
    bool inside = all(bvec4(greaterThanEqual(offset, shape.box.xy), lessThan(offset, shape.box.zw)));
    if (has_option(tiles_general) && inside && (item.paint & item_slanted) != 0) {
        [[unroll]] for (int edge = 0; edge < 4; ++edge) {
            bool passes = is_inside_edge(item.corners[edge], item.corners[(edge + 1) % 4], shape.winding,
                                         center_in(block));
            inside = inside && passes;
        }
    }
    return inside;
}

vec4 color_at(Item item, ItemPaint paint, Shape shape, int block) {
    vec2 offset = step_to(block);
    vec2 texel = shape.texel + shape.texel_steps * offset;
    vec4 tint =
        has_option(tiles_general) ? premultiply(shape.color + shape.color_steps * offset) : shape.color;
    if (has_option(tiles_plain) && !is_smoothed(paint, item.paint)) {
        return tint * nearest_texel(paint, shape.source, texel);
    }
    return tint * (has_option(tiles_general)
                       ? average_taps(paint, shape.uv_limits, texel, shape.texel_steps)
                       : tap(paint, shape.uv_limits, shape.uv + shape.uv_steps * offset));
}

/// Returns whether items behind this one can still show.
bool draw(Item item) {
    ItemPaint paint = args.paints.at[item.paint & item_paint_mask];
    Shape shape = make_shape(item, paint);
    float least_alpha = 1;
    [[unroll]] for (int block = 0; block < block_count; ++block) {
        vec4 sum = colors[block];
        if (all(bvec2(!from_front || sum.a < hiding_alpha, covers(item, shape, block)))) {
            vec4 color = color_at(item, paint, shape, block);
            colors[block] = from_front ? sum + color * (1 - sum.a) : blend(paint.blend, sum, color);
        }
        least_alpha = min(least_alpha, colors[block].a);
    }
    return !from_front || subgroupAny(least_alpha < hiding_alpha);
}

vec4 load_source(ivec2 pixel) {
    if (args.source_holds == holds_nothing) {
        return args.background;
    }
    vec4 color = imageLoad(images[args.source], min(pixel, args.size - 1));
    return args.source_holds == holds_straight ? premultiply(color) : color;
}

void main() {
    uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint first = args.lists.at[tile];
    uint count = args.lists.at[tile + 1] - first;
    if (count == 0 && args.is_prepared != 0) {
        return;
    }
    ivec2 first_pixel =
        ivec2(gl_WorkGroupID.xy) * ivec2(on_cpu ? 8 : 32, on_cpu ? 8 : 16) + pixel_in_tile(lane_index());
    first_center = first_pixel + 0.5;
    [[unroll]] for (int block = 0; block < block_count; ++block) {
        colors[block] = from_front ? vec4(0) : load_source(first_pixel + ivec2(step_to(block)));
    }
    if (count > 0) { // see WHILE
        uint done = 0;
        bool shows_more;
        do {
            shows_more = draw(args.items.at[args.lists.at[first + (from_front ? count - 1 - done : done)]]);
        } while (all(bvec2(++done < count, shows_more)));
    }
    [[unroll]] for (int block = 0; block < block_count; ++block) {
        ivec2 pixel = first_pixel + ivec2(step_to(block));
        vec4 color = colors[block];
        bool untouched = all(bvec2(from_front && args.is_prepared != 0, color == vec4(0)));
        if (all(bvec3(lessThan(pixel, args.size), !untouched))) {
            if (from_front && color.a < hiding_alpha) {
                color += load_source(pixel) * (1 - color.a);
            }
            imageStore(images[args.target], pixel,
                       args.target_holds == holds_straight ? unpremultiply(color) : color);
        }
    }
}
