// The scene as the GPU holds it.
#ifndef TESSERA_SHARED_SCENE_H
#define TESSERA_SHARED_SCENE_H

#include "shared/prelude.h"

BEGIN_SHARED

const uint instance_casts_shadows = 1;

struct Instance {
    vec4 rows[3];      ///< the model matrix; w is the position rounded to a float
    vec3 position_low; ///< what that rounding lost
    uint geometry;     ///< no_index hides the instance
    uint material;     ///< no_index: the geometry's own
    uint id;
    uint flags;
    uint object_id; ///< what a capture reports
};
READ_POINTER(Instance, 80, 16)

const uint geometry_is_solid = 1; ///< closed and facing outwards, so its back faces add nothing to a shadow
const uint geometry_by_distance = 2; ///< its levels came from the user, with distances instead of errors

/// A geometry's data is one run of words in the pool: its levels, then clusters, indices and vertices.
struct Geometry {
    vec4 bounds;      ///< centre and radius
    float lod_radius; ///< around the same centre, encloses every cluster's LOD spheres
    uint first_word;
    uint level_count;
    uint material;
    uint flags;
    uint unused[3];
};
READ_POINTER(Geometry, 48, 16)

/// The level can hold a chosen cluster only while the permitted error (or the distance) is in [from, to).
struct Level {
    uint first_cluster; ///< words from the start of the geometry; the next level's follow directly
    uint cluster_count;
    float from;
    float to;
};
READ_POINTER(Level, 16, 16)

// A vertex is a position, then those of these that its format has, in this order.
const uint vertex_normal = 1;  ///< one word, octahedral
const uint vertex_tangent = 2; ///< one word, 10-10-10 bits and a sign
const uint vertex_uv0 = 4;     ///< two floats
const uint vertex_uv1 = 8;     ///< two floats
const uint vertex_color = 16;  ///< four halves
/// Not an attribute: the cluster's triangles stand for lines (a, b, b) or points (a, a, a), one pixel wide.
const uint vertex_thin = 32;
/// Nor this: the cluster holds voxel quads. See quad.h.
const uint vertex_quads = 64;

/// A kernel's features hold, from this bit on, the attributes that any geometry has.
const uint feature_attribute_shift = 24;
/// Shading may read this far past a vertex's position, whatever its format.
const uint max_vertex_words = 11;

/// Offsets count words from the cluster itself, modulo 2^32, so a geometry can move as a whole.
struct Cluster {
    vec4 bounds;
    vec4 cone; ///< axis and cutoff
    vec4 self_bounds;
    vec4 parent_bounds;
    float self_error;
    float parent_error;
    uint unused[2];
    uint triangles; ///< a word each, with three bytes that index the corners
    uint corners;   ///< for each of the cluster's vertices, its offset in words from `vertices`
    uint vertices;
    uint sizes; ///< bytes: triangle count, corner count, vertex format
};
const uint cluster_words = 24;
READ_POINTER(Cluster, sizeof(uint) * cluster_words, 16)

const uint max_material_values = 64;
const uint max_material_maps = 20;
const uint max_bins = 256;

const uint material_double_sided = 1;
const uint material_masked = 2;
const uint material_blended = 4;
const uint material_layered = 8; ///< blended or transmissive: drawn as layers over the opaque picture

// A material's map is one word: these flags, the sampler from bit 16, and the image below that.
const uint map_present = 0x80000000U;
const uint map_uses_uv1 = 0x40000000U;
const uint map_transformed = 0x20000000U;
const uint map_anisotropic = 0x10000000U; ///< on a CPU, where the shader takes the taps itself

struct Material {
    float values[max_material_values]; ///< the shader's Parameters
    uint bin;                          ///< which specialisation of which shader draws it
    uint flags;
    float alpha_cutoff;
    float anisotropy;
    uint maps[max_material_maps];
    mat3x2 map_transforms[max_material_maps];
    vec2 map_sizes[max_material_maps];
};
const uint material_bytes = 992;
READ_POINTER(Material, material_bytes, 16)

struct Scene {
    InstancePtr retained;
    InstancePtr packet; ///< numbered after the retained instances
    GeometryPtr geometries;
    uintPtr words;
    MaterialPtr materials;
    uint retained_count;
    uint instance_count;
};

/// A camera or a shadow map. Positions are relative to its origin, and pixels to its middle, with y down.
/// Depth is reversed: 1 at the near plane, falling with distance.
struct View {
    mat4 clip_from_relative; ///< x and y come out in pixels
    vec4 planes[6];          ///< normalised, facing inwards
    mat3 axes;               ///< right, down and forward
    vec3 origin_high;
    vec3 origin_low;
    vec3 viewer;       ///< the camera that the picture is for
    vec2 focal;        ///< pixels per unit at distance 1, or at any distance if orthographic
    vec2 principal;    ///< where the forward axis lands
    ivec2 first_pixel; ///< the top-left one
    ivec2 size;
    float near;
    float far;
    float far_depth;
    uint orthographic;
    uint first_texel;     ///< where its pixels start in the buffer that it is drawn to
    float lod_tolerance;  ///< permitted error at distance 1; 0 with LOD off
    float texture_detail; ///< scales UV derivatives: less than 1 if samples are averaged
    float time;
    /// Vertices are clipped to this many pixels from the middle: a power of two up to 8192, which keeps edge
    /// functions exact.
    int guard_band;
    uint first_row;         ///< where its pixels start in an image that holds a stack of views
    float occlusion_radius; ///< in metres
    uint padding[3];
};
READ_POINTER(View, 320, 16)

END_SHARED
#endif
