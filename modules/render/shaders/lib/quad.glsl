// Decoding voxel quads.
#ifndef TESSERA_QUAD_GLSL
#define TESSERA_QUAD_GLSL

#include "lib/scene.glsl"
#include "shared/quad.h"

bool holds_quads(Cluster cluster) {
    return has_attribute(vertex_format(cluster), vertex_quads);
}

PackedQuad load_quad(Scene scene, Slot slot, Cluster cluster, uint index) {
    return PackedQuadPtr(word_address(scene, slot.cluster + cluster.vertices)).at[index];
}

uint quad_field(PackedQuad quad, uint index) {
    return quad.place >> index * quad_field_bits & (1 << quad_field_bits) - 1;
}

vec2 quad_size(PackedQuad quad) {
    return vec2(quad_field(quad, 3), quad_field(quad, 4)) + 1;
}

uint quad_face(PackedQuad quad) {
    return quad.place >> quad_face_shift & 7;
}

/// Whether its width runs to the left, seen from the front.
bool runs_leftwards(PackedQuad quad) {
    return (0x1A >> quad_face(quad) & 1) != 0;
}

/// Bit 0 of `corner` is set on the right, seen from the front, and bit 1 at the top. It moves outwards, in
/// the quad's plane, by `growth`.
vec3 quad_corner(PackedQuad quad, uint corner, vec3 growth) {
    uint axis = quad_face(quad) >> 1;
    vec3 normal = vec3(equal(uvec3(axis), uvec3(0, 1, 2)));
    vec3 across = axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0);
    vec3 up = 1 - normal - across;
    vec3 far =
        (((corner & 1) != 0) != runs_leftwards(quad) ? across : vec3(0)) + ((corner & 2) != 0 ? up : vec3(0));
    vec2 size = quad_size(quad);
    vec3 whole = vec3(quad_field(quad, 0), quad_field(quad, 1), quad_field(quad, 2)) +
                 normal * (quad_face(quad) & 1) + far * (across * size.x + up * size.y);
    precise vec3 grown = whole + (2 * far - across - up) * growth;
    return grown;
}

/// A cluster's corners are numbered four to a quad.
uvec3 quad_triangle(uint triangle) {
    return (triangle >> 1 << 2) + ((triangle & 1) == 0 ? uvec3(0, 1, 3) : uvec3(0, 3, 2));
}

/// Sky light and block light as shares of the most, and the share of the nearby cells that are open.
vec3 load_light_sample(uintPtr samples, uint index) {
    uint word = samples.at[index >> 1] >> (index & 1) * 16;
    vec3 sums = vec3(uvec3(word, word >> light_sum_bits, (word & 0xFFFF) >> 2 * light_sum_bits) &
                     (1 << light_sum_bits) - 1);
    return vec3(sums.xy * (1 / (15 * max(sums.z, 1))), sums.z / 4);
}

/// `cell` counts rightwards and downwards from the quad's top left.
vec3 interpolate_light(PackedQuad quad, uintPtr samples, vec2 cell) {
    vec2 size = quad_size(quad);
    vec2 point =
        clamp(vec2(runs_leftwards(quad) ? size.x - cell.x : cell.x, size.y - cell.y), vec2(0), size - 1e-4);
    uvec2 steps = (quad.place & quad_evenly_lit) != 0 ? uvec2(0) : uvec2(1, quad_field(quad, 3) + 2);
    uint first =
        (quad.look >> quad_tile_bits) + floor_to_int(point.x) * steps.x + floor_to_int(point.y) * steps.y;
    vec2 share = fract(point);
    return mix(mix(load_light_sample(samples, first), load_light_sample(samples, first + steps.x), share.x),
               mix(load_light_sample(samples, first + steps.y),
                   load_light_sample(samples, first + steps.y + steps.x), share.x),
               share.y);
}

#endif
