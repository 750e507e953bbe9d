// Reading the scene, and placing it in a view.
#ifndef TESSERA_SCENE_GLSL
#define TESSERA_SCENE_GLSL

#include "lib/kernel.glsl"
#include "shared/visibility.h"

/// Takes an instance's vertices to positions relative to a view's origin.
struct Placement {
    mat3 linear;
    vec3 offset;
};

Instance load_instance(Scene scene, uint index) {
    bool retained = index < scene.retained_count;
    uint64_t first = retained ? uint64_t(scene.retained) : uint64_t(scene.packet);
    return InstancePtr(first).at[retained ? index : index - scene.retained_count];
}

Placement place(Instance instance, View view) {
    // Subtracting the large parts first keeps millimetres thousands of kilometres from the origin.
    vec3 high = vec3(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    precise vec3 offset = (high - view.origin_high) + (instance.position_low - view.origin_low);
    return Placement(transpose(mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz)),
                     offset);
}

vec3 place_point(Placement placement, vec3 point) {
    return placement.linear * point + placement.offset;
}

/// The most that any length is stretched: exact without shear, and too large with it (Gershgorin's bound).
float max_scale(Placement placement) {
    mat3 gram = transpose(placement.linear) * placement.linear;
    return sqrt(max_of(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
}

bool is_mirrored(Placement placement) {
    return determinant(placement.linear) < 0;
}

/// The inverse transpose, times the determinant's magnitude. It exists even if one scale is zero.
mat3 normal_matrix(Placement placement) {
    mat3 m = placement.linear;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(m[0], cofactors[0]) < 0 ? -cofactors : cofactors;
}

uint64_t word_address(Scene scene, uint word) {
    return uint64_t(scene.words) + uint64_t(word) * 4;
}

Cluster load_cluster(Scene scene, uint word) {
    return ClusterPtr(word_address(scene, word)).at[0];
}

uint triangle_count(Cluster cluster) {
    return cluster.sizes & 0xFF;
}

uint corner_count(Cluster cluster) {
    return cluster.sizes >> 8 & 0xFF;
}

uint vertex_format(Cluster cluster) {
    return cluster.sizes >> 16;
}

/// Kernels are specialised to the attributes that some geometry has, and do not load the others at all.
bool has_attribute(uint format, uint which) {
    return has_feature(which << feature_attribute_shift) && (format & which) != 0;
}

bool is_thin(Cluster cluster) {
    return (vertex_format(cluster) & vertex_thin) != 0;
}

uvec3 load_corners(Scene scene, Slot slot, Cluster cluster, uint triangle) {
    uint word = scene.words.at[slot.cluster + cluster.triangles + triangle];
    return uvec3(word, word >> 8, word >> 16) & 0xFF;
}

/// The first word of a corner's vertex.
uint load_vertex(Scene scene, Slot slot, Cluster cluster, uint corner) {
    return slot.cluster + cluster.vertices + scene.words.at[slot.cluster + cluster.corners + corner];
}

WRITE_POINTER(vec2, 8, 4)
WRITE_POINTER(vec3, 12, 4)

vec3 load_position(Scene scene, uint vertex) {
    return vec3Ptr(word_address(scene, vertex)).at[0];
}

uint material_of(Slot slot) {
    return slot.material_and_view & ((1 << slot_view_shift) - 1);
}

uint view_of(Slot slot) {
    return slot.material_and_view >> slot_view_shift;
}

/// In a shadow map a sheet blocks light from either side.
bool hides_back_faces(Scene scene, Instance instance, uint material_flags, bool for_shadows) {
    if (for_shadows) {
        return (material_flags & (material_masked | material_layered)) == 0 &&
               (scene.geometries.at[instance.geometry].flags & geometry_is_solid) != 0;
    }
    return (material_flags & material_double_sided) == 0;
}

bool in_frustum(View view, vec3 center, float radius) {
    bool inside = true;
    [[unroll]] for (int plane = 0; plane < 6; ++plane) {
        inside = inside && dot(view.planes[plane].xyz, center) + view.planes[plane].w >= -radius;
    }
    return inside;
}

/// How many units at `distance` along the view's axis look as large as one unit at distance 1.
float perspective_scale(View view, float distance) {
    return view.orthographic != 0 ? 1 : max(distance, view.near);
}

float depth_at_distance(View view, float distance) {
    return view.orthographic != 0 ? (view.far - distance) / (view.far - view.near) : view.near / distance;
}

float distance_at_depth(View view, float depth) {
    return view.orthographic != 0 ? mix(view.far, view.near, depth) : view.near / depth;
}

/// Along the view's own axes, the point `distance` ahead that lands on `pixel`, counted from the top left.
vec3 unproject(View view, ivec2 pixel, float distance) {
    vec2 slope = (vec2(pixel + view.first_pixel) + 0.5 - view.principal) * (1 / view.focal);
    return vec3(slope * (view.orthographic != 0 ? 1 : distance), distance);
}

/// The reverse, for a position relative to the view's origin. Pixel centres are at halves.
vec2 project(View view, vec3 position) {
    vec4 clip = view.clip_from_relative * vec4(position, 1);
    return clip.xy / clip.w - view.first_pixel;
}

uint texel_index(View view, ivec2 pixel) {
    return view.first_texel + pixel.y * view.size.x + pixel.x;
}

/// A visibility sample's id and depth bits.
uvec2 load_sample(uint64_tPtr visibility, uint texel) {
    return unpack32(visibility.at[texel]);
}

/// Only the depth bits, which are 0 for the background.
uint load_depth(uint64_tPtr visibility, uint texel) {
    return uintPtr(visibility).at[2 * texel + 1];
}

#endif
