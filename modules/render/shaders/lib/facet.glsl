// Placing a triangle in a view: the part of rebuilding a fragment that all its pixels share.
#ifndef TESSERA_FACET_GLSL
#define TESSERA_FACET_GLSL

#include "lib/triangle.glsl"

/// A matrix's columns are the value at the first vertex, and the steps to the second and the third.
struct Facet {
    mat3 position; ///< relative to the camera
    mat3 local_position;
    mat3 normal; ///< not normalised, like the tangent
    mat3 tangent;
    mat3x2 uv0;
    mat3x2 uv1;
    mat3x4 color;
    vec3 flat_normal; ///< 0 if the triangle has no area
    float handedness;
    float scale;
    float winding; ///< -1 if the instance is mirrored, else 1
    float back;    ///< multiplies a back face's directions
    uint format;
    uint instance_id;
    uint material;
    uint bin;
    PackedQuad quad;
    uint64_t light_samples;
    float repeats;
};

/// Brings areas near 1 that, at the scale of atoms or planets, could not be squared again.
float area_scale(vec3 areas) {
    float largest = max_of(abs(areas));
    return largest > 1e12 ? 1e-20 : (largest < 1e-12 ? 1e20 : 1);
}

vec3 normal_of(mat2x3 edges, float winding) {
    vec3 area = cross(edges[0], edges[1]);
    return normalize_or(area * (area_scale(area) * winding), vec3(0));
}

mat3 as_steps(vec3 a, vec3 b, vec3 c) {
    return mat3(a, b - a, c - a);
}

mat3x2 as_steps(vec2 a, vec2 b, vec2 c) {
    return mat3x2(a, b - a, c - a);
}

mat3x4 as_steps(vec4 a, vec4 b, vec4 c) {
    return mat3x4(a, b - a, c - a);
}

void place_tangents(inout Facet facet, Triangle t) {
    // Without tangents, the triangle's own direction of growing u serves. As in glTF, the bitangent is then
    // that of falling v.
    float uv_area = determinant(mat2(facet.uv0[1], facet.uv0[2]));
    vec3 along_u = facet.position[1] * facet.uv0[2].y - facet.position[2] * facet.uv0[1].y;
    facet.tangent = mat3(along_u * sign(uv_area), vec3(0), vec3(0));
    bool left_handed = uv_area > 0;
    if (has_attribute(t.format, vertex_tangent)) {
        facet.tangent =
            t.placement.linear *
            as_steps(decode_tangent(t.a.tangent), decode_tangent(t.b.tangent), decode_tangent(t.c.tangent));
        left_handed = t.a.tangent >> 31 != 0;
    }
    facet.handedness = left_handed ? -facet.winding : facet.winding;
}

Facet make_facet(Triangle t) {
    mat3 linear = t.placement.linear;
    Facet facet;
    facet.local_position = as_steps(t.a.position, t.b.position, t.c.position);
    facet.position = linear * facet.local_position;
    facet.position[0] += t.placement.offset;
    facet.winding = is_mirrored(t.placement) ? -1 : 1;
    facet.scale = (length(linear[0]) + length(linear[1]) + length(linear[2])) / 3;
    facet.back = (t.material_flags & material_double_sided) != 0 ? -1 : 1;

    facet.flat_normal = normal_of(mat2x3(facet.position[1], facet.position[2]), facet.winding);
    mat3 turn = normal_matrix(t.placement);
    turn *=
        has_attribute(t.format, vertex_normal) ? area_scale(abs(turn[0]) + abs(turn[1]) + abs(turn[2])) : 0;
    facet.normal =
        turn * as_steps(decode_normal(t.a.normal), decode_normal(t.b.normal), decode_normal(t.c.normal));

    facet.uv0 = as_steps(t.a.uv0, t.b.uv0, t.c.uv0);
    facet.uv1 = has_attribute(t.format, vertex_uv1) ? as_steps(t.a.uv1, t.b.uv1, t.c.uv1) : facet.uv0;
    facet.color = as_steps(vec4(1), vec4(1), vec4(1));
    if (has_attribute(t.format, vertex_color)) {
        facet.color = as_steps(decode_color(t.a.color), decode_color(t.b.color), decode_color(t.c.color));
    }
    place_tangents(facet, t);

    facet.format = t.format;
    facet.instance_id = t.instance_id;
    facet.material = t.material;
    facet.bin = t.bin;
    facet.quad = t.quad;
    facet.light_samples = t.light_samples;
    facet.repeats = t.repeats;
    return facet;
}

Facet load_facet(Scene scene, View view, SlotPtr slots, uint id) {
    return make_facet(load_triangle(scene, view, slots, id));
}

#endif
