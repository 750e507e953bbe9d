#version 460
// Draws six vertices for each item. A triangle's second half has no area.

#include "queue/vertex.glsl"

void main() {
    uint index = gl_VertexIndex / 6;
    uint corner = 0x320210U >> (gl_VertexIndex % 6 * 4) & 3;
    Item item = args.items.at[index];
    uint paint_word = args.paint == no_index ? item.paint : args.paint;
    ItemPaint paint = args.paints.at[paint_word & item_paint_mask];
    vec4 source = source_of(item, paint);
    if ((item.paint & item_triangle) != 0) {
        ItemVertex vertex = args.vertices.at[item.words[min(corner, 2)]];
        emit(vertex.position, vertex.uv, unpackUnorm4x8(vertex.color), paint_word, source);
    } else {
        vec2 texel = mix(source.xy, source.zw, bvec2(corner == 1 || corner == 2, corner >= 2));
        emit(vec3(args.items.at[index].corners[corner], 0), texel / paint.texture_size,
             unpackUnorm4x8(item.words.z), paint_word, source);
    }
}
