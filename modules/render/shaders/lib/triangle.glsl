// Loading all that is known about the triangle behind an id.
#ifndef TESSERA_TRIANGLE_GLSL
#define TESSERA_TRIANGLE_GLSL

#include "lib/scene.glsl"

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
};

/// Kernels are specialised to the attributes that some geometry has, and do not load the others at all.
bool has_attribute(uint format, uint which) {
    return has_feature(which << feature_attribute_shift) && (format & which) != 0;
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

Triangle load_one_triangle(Scene scene, View view, SlotPtr slots, uint id) {
    Slot slot = slots.at[id >> triangle_bits];
    Instance instance = load_instance(scene, slot.instance);
    Cluster cluster = load_cluster(scene, slot.cluster);
    uvec3 corners = load_corners(scene, slot, cluster, id & ((1 << triangle_bits) - 1));
    uint format = vertex_format(cluster);
    uint material = material_of(slot);
    return Triangle(load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.x), format),
                    load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.y), format),
                    load_whole_vertex(scene, load_vertex(scene, slot, cluster, corners.z), format), format,
                    place(instance, view), instance.id, material, scene.materials.at[material].flags,
                    scene.materials.at[material].bin);
}

Triangle load_triangle(Scene scene, View view, SlotPtr slots, uint id) {
    Triangle triangle;
    COHERENTLY(same_id, id, triangle = load_one_triangle(scene, view, slots, same_id));
    return triangle;
}

#endif
