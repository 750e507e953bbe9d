// Loading all that is known about the triangle behind an id.
#ifndef TESSERA_TRIANGLE_GLSL
#define TESSERA_TRIANGLE_GLSL

#include "lib/quad.glsl"

/// A vertex, still encoded. What its format lacks holds other data, except that the first UVs are then 0.
struct Vertex {
    vec3 position;
    uint normal;
    uint tangent;
    vec2 uv0;
    vec2 uv1;
    uvec2 color;
};

struct Triangle {
    Vertex a;
    Vertex b;
    Vertex c;
    uint format;
    Placement placement;
    uint instance_id;
    uint material;
    uint material_flags;
    uint bin;
    PackedQuad quad; ///< these three are for half of a quad
    uint64_t light_samples;
    float repeats;
};

vec3 decode_normal(uint word) {
    vec2 folded = unpackSnorm2x16(word);
    float z = 1 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0);
    return normalize(vec3(folded + mix(vec2(-fold), vec2(fold), lessThan(folded, vec2(0))), z));
}

vec3 decode_tangent(uint word) {
    return vec3(ivec3(word << 22, word << 12, word << 2) >> 22) / 511;
}

vec4 decode_color(uvec2 words) {
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

uint encode_normal(vec3 normal) {
    normal /= max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-30);
    vec2 signs = mix(vec2(1), vec2(-1), lessThan(normal.xy, vec2(0)));
    return packSnorm2x16(normal.z >= 0 ? normal.xy : (1 - abs(normal.yx)) * signs);
}

/// Takes the handedness from another encoded tangent.
uint encode_tangent(vec3 tangent, uint like) {
    vec3 scaled = normalize_or(tangent, vec3(0)) * 511;
    uvec3 bits = uvec3(round_to_int(scaled.xy), round_to_int(scaled.z)) & 0x3FF;
    return bits.x | bits.y << 10 | bits.z << 20 | (like & 0xC0000000U);
}

Vertex load_whole_vertex(Scene scene, uint word, uint format) {
    Vertex vertex;
    vertex.position = load_position(scene, word);
    word += 3;
    vertex.normal = scene.words.at[word];
    word += has_attribute(format, vertex_normal) ? 1 : 0;
    vertex.tangent = scene.words.at[word];
    word += has_attribute(format, vertex_tangent) ? 1 : 0;
    vec2 uv0 = vec2Ptr(word_address(scene, word)).at[0];
    vertex.uv0 = has_attribute(format, vertex_uv0) ? uv0 : vec2(0);
    word += has_attribute(format, vertex_uv0) ? 2 : 0;
    vertex.uv1 = vec2Ptr(word_address(scene, word)).at[0];
    word += has_attribute(format, vertex_uv1) ? 2 : 0;
    vertex.color = uvec2(scene.words.at[word], scene.words.at[word + 1]);
    return vertex;
}

/// Its UVs count cells from the quad's top left.
Vertex make_quad_vertex(PackedQuad quad, uint corner) {
    return Vertex(quad_corner(quad, corner, vec3(0)), 0, 0,
                  vec2(corner & 1, ~corner >> 1 & 1) * quad_size(quad), vec2(0), uvec2(0));
}

Triangle load_one_triangle(Scene scene, View view, SlotPtr slots, uint id) {
    Slot slot = slots.at[id >> triangle_bits];
    Instance instance = load_instance(scene, slot.instance);
    Cluster cluster = load_cluster(scene, slot.cluster);
    uint index = id & ((1 << triangle_bits) - 1);
    Triangle t;
    t.format = vertex_format(cluster);
    t.placement = place(instance, view);
    t.instance_id = instance.id;
    t.material = material_of(slot);
    t.material_flags = scene.materials.at[t.material].flags;
    t.bin = scene.materials.at[t.material].bin;
    t.quad = PackedQuad(0, 0);
    t.light_samples = word_address(scene, slot.cluster + cluster.corners);
    t.repeats = cluster.triangles;
    if (holds_quads(cluster)) {
        uvec3 corners = quad_triangle(index);
        t.quad = load_quad(scene, slot, cluster, index >> 1);
        t.a = make_quad_vertex(t.quad, corners.x);
        t.b = make_quad_vertex(t.quad, corners.y);
        t.c = make_quad_vertex(t.quad, corners.z);
    } else {
        uvec3 corners = load_corners(scene, slot, cluster, index);
        t.a = load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.x), t.format);
        t.b = load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.y), t.format);
        t.c = load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.z), t.format);
    }
    return t;
}

Triangle load_triangle(Scene scene, View view, SlotPtr slots, uint id) {
    Triangle triangle;
    COHERENTLY(same_id, id, triangle = load_one_triangle(scene, view, slots, same_id));
    return triangle;
}

#endif
