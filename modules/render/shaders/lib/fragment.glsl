// Rebuilds, from a visibility sample, what a rasteriser would have interpolated.
#ifndef TESSERA_FRAGMENT_GLSL
#define TESSERA_FRAGMENT_GLSL

#include "lib/scene.glsl"

/// Texture coordinates, and how they change from this pixel to the next.
struct Coordinates {
    vec2 uv;
    vec2 dx;
    vec2 dy;
};

/// A point on a triangle. Directions are in world space, and those of a back face are already turned round.
struct Fragment {
    vec3 position;       ///< relative to the camera
    vec3 world_position; ///< only as precise as a float
    vec3 local_position; ///< in the geometry's own space
    vec3 to_viewer;
    vec3 normal;
    vec3 tangent;
    vec3 bitangent;
    Coordinates uv0;
    Coordinates uv1;
    vec4 color;
    float distance;   ///< along the view's axis
    float pixel_size; ///< in world units, at that distance
    float time;       ///< seconds
    uint id;          ///< the instance's
    bool front_facing;
};

/// The weights of a triangle's second and third vertices, and their change from pixel to pixel.
struct Weights {
    vec2 at;
    vec2 dx;
    vec2 dy;
};

#define INTERPOLATE(weights, a, b, c) ((a) + ((b) - (a)) * (weights).at.x + ((c) - (a)) * (weights).at.y)

vec3 decode_normal(uint word) {
    vec2 folded = unpackSnorm2x16(word);
    float z = 1 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0);
    return normalize(vec3(folded + mix(vec2(-fold), vec2(fold), lessThan(folded, vec2(0))), z));
}

vec3 decode_tangent(uint word) {
    return vec3(ivec3(word << 22, word << 12, word << 2) >> 22) / 511;
}

vec4 load_color(Scene scene, uint word) {
    return vec4(unpackHalf2x16(scene.words.at[word]), unpackHalf2x16(scene.words.at[word + 1]));
}

Coordinates load_coordinates(Scene scene, uvec3 words, Weights weights) {
    vec2 a = vec2Ptr(word_address(scene, words.x)).at[0];
    mat2 edges = mat2(vec2Ptr(word_address(scene, words.y)).at[0] - a,
                      vec2Ptr(word_address(scene, words.z)).at[0] - a);
    return Coordinates(a + edges * weights.at, edges * weights.dx, edges * weights.dy);
}

/// `fallback` stands in for a vector too short to have a direction.
vec3 normalize_or(vec3 vector, vec3 fallback) {
    float length_squared = dot(vector, vector);
    return length_squared > 1e-36 ? vector * inversesqrt(length_squared) : fallback;
}

/// Reads the attributes behind the positions. `edges` are the placed triangle's, from its first vertex.
void load_attributes(inout Fragment fragment, Scene scene, uint format, uvec3 words, Weights weights,
                     Placement placement, mat2x3 edges) {
    if ((format & vertex_normal) != 0) {
        vec3 a = decode_normal(scene.words.at[words.x]);
        vec3 local = INTERPOLATE(weights, a, decode_normal(scene.words.at[words.y]),
                                 decode_normal(scene.words.at[words.z]));
        fragment.normal = normalize_or(normal_matrix(placement) * local, fragment.normal);
        words += 1;
    }
    vec3 tangent = edges[0];
    float handedness = 1;
    if ((format & vertex_tangent) != 0) {
        uint first = scene.words.at[words.x];
        tangent = placement.linear * INTERPOLATE(weights, decode_tangent(first),
                                                 decode_tangent(scene.words.at[words.y]),
                                                 decode_tangent(scene.words.at[words.z]));
        handedness = (first >> 31 != 0) != is_mirrored(placement) ? -1 : 1;
        words += 1;
    }
    if ((format & vertex_uv0) != 0) {
        fragment.uv0 = load_coordinates(scene, words, weights);
        if ((format & vertex_tangent) == 0) {
            // The triangle's own direction of growing u. As in glTF, the bitangent is that of falling v.
            Coordinates along = load_coordinates(scene, words, Weights(vec2(0), vec2(1, 0), vec2(0, 1)));
            float area = along.dx.x * along.dy.y - along.dy.x * along.dx.y;
            tangent = (edges[0] * along.dy.y - edges[1] * along.dx.y) * sign(area);
            handedness = (area > 0) != is_mirrored(placement) ? -1 : 1;
        }
        words += 2;
    }
    fragment.uv1 = fragment.uv0;
    if ((format & vertex_uv1) != 0) {
        fragment.uv1 = load_coordinates(scene, words, weights);
        words += 2;
    }
    if ((format & vertex_color) != 0) {
        vec4 a = load_color(scene, words.x);
        fragment.color = INTERPOLATE(weights, a, load_color(scene, words.y), load_color(scene, words.z));
    }
    fragment.tangent = normalize_or(tangent - fragment.normal * dot(fragment.normal, tangent), vec3(0));
    fragment.bitangent = cross(fragment.normal, fragment.tangent) * handedness;
}

/// Intersects the pixel's ray with the triangle's plane, which also works for one that was clipped.
Fragment load_fragment(Scene scene, View view, Slot slot, uint id, ivec2 pixel, float depth) {
    Instance instance = load_instance(scene, slot.instance);
    Placement placement = place(instance, view);
    Cluster cluster = load_cluster(scene, slot.cluster);
    uvec3 corners = load_corners(scene, slot, cluster, id & ((1 << triangle_bits) - 1));
    uvec3 words =
        uvec3(load_vertex(scene, slot, cluster, corners.x), load_vertex(scene, slot, cluster, corners.y),
              load_vertex(scene, slot, cluster, corners.z));
    vec3 local = load_position(scene, words.x);
    mat2x3 local_edges = mat2x3(load_position(scene, words.y) - local, load_position(scene, words.z) - local);
    vec3 corner = place_point(placement, local);
    mat2x3 edges = placement.linear * local_edges;

    Fragment fragment;
    fragment.distance = distance_at_depth(view, depth);
    vec3 on_ray = view.axes * unproject(view, pixel, fragment.distance);
    vec3 ray = view.orthographic != 0 ? view.axes[2] : normalize(on_ray);
    vec3 plane = cross(edges[0], edges[1]);
    float facing = dot(ray, plane);
    mat2x3 to_weights =
        mat2x3(cross(edges[1], ray), cross(ray, edges[0])) * (abs(facing) > 1e-36 ? 1 / facing : 0);
    vec2 pixel_size = perspective_scale(view, fragment.distance) / view.focal;
    Weights weights = Weights((on_ray - corner) * to_weights,
                              view.axes[0] * to_weights * (pixel_size.x * view.texture_detail),
                              view.axes[1] * to_weights * (pixel_size.y * view.texture_detail));
    // Snapping lets a sliver cover a pixel that lies far outside it in these terms.
    weights.at = max(weights.at, 0);
    weights.at /= max(weights.at.x + weights.at.y, 1);

    fragment.position = corner + edges * weights.at;
    fragment.world_position = fragment.position + view.origin_low + view.origin_high;
    fragment.local_position = local + local_edges * weights.at;
    fragment.to_viewer = -ray;
    fragment.front_facing = (facing < 0) != is_mirrored(placement);
    fragment.normal = normalize_or(is_mirrored(placement) ? -plane : plane, -ray);
    fragment.uv0 = Coordinates(vec2(0), vec2(0), vec2(0));
    fragment.color = vec4(1);
    fragment.pixel_size = pixel_size.y;
    fragment.time = view.time;
    fragment.id = instance.id;
    load_attributes(fragment, scene, vertex_format(cluster), words + 3, weights, placement, edges);

    if (!fragment.front_facing &&
        (scene.materials.at[material_of(slot)].flags & material_double_sided) != 0) {
        fragment.normal = -fragment.normal;
        fragment.tangent = -fragment.tangent;
        fragment.bitangent = -fragment.bitangent;
    }
    return fragment;
}

#endif
