// Rebuilds, from a visibility sample, what a rasteriser would have interpolated.
#ifndef TESSERA_FRAGMENT_GLSL
#define TESSERA_FRAGMENT_GLSL

#include "lib/facet.glsl"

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
    float scale;      ///< of the instance, averaged over its axes
    float sky_light;  ///< these two are a voxel's levels, from 0 to 1; a mesh has 1 and 0
    float block_light;
    float openness; ///< 1, or less where voxels stand close by
    bool front_facing;
    bool has_normal; ///< false for lines and points that were given none
};

/// The weights of a triangle's second and third vertices, and their change from pixel to pixel.
struct Weights {
    vec2 at;
    vec2 dx;
    vec2 dy;
};

vec3 interpolate(mat3 steps, Weights weights) {
    return steps * vec3(1, weights.at);
}

Coordinates interpolate(mat3x2 steps, Weights weights) {
    mat2 edges = mat2(steps[1], steps[2]);
    return Coordinates(steps * vec3(1, weights.at), edges * weights.dx, edges * weights.dy);
}

/// Reads a quad's light, and turns its UVs from cells into tiles of the atlas and blocks of the chunk.
void finish_quad(inout Fragment fragment, Facet t) {
    vec3 light = interpolate_light(t.quad, uintPtr(t.light_samples), fragment.uv0.uv);
    fragment.sky_light = light.x;
    fragment.block_light = light.y;
    fragment.openness = light.z * (0.55 + 0.45 * light.z);

    vec3 local = fragment.local_position;
    vec2 in_plane =
        quad_face(t.quad) >> 1 == 0 ? local.zy : (quad_face(t.quad) >> 1 == 1 ? local.xz : local.xy);
    fragment.uv1 = Coordinates(in_plane * vec2(runs_leftwards(t.quad) ? -1 : 1, -1) * t.repeats,
                               fragment.uv0.dx * t.repeats, fragment.uv0.dy * t.repeats);

    uint tile = t.quad.look & (1 << quad_tile_bits) - 1;
    vec2 cell = clamp(fragment.uv0.uv, vec2(0), quad_size(t.quad) - 1e-4) * t.repeats;
    // No mip may be so coarse that a texel spans two tiles.
    float scale = min(t.repeats, 0.9 * inversesqrt(max(dot(fragment.uv0.dx, fragment.uv0.dx),
                                                       dot(fragment.uv0.dy, fragment.uv0.dy)) +
                                                   1e-20));
    fragment.uv0 = Coordinates(vec2(tile % quad_atlas_columns, tile / quad_atlas_columns) +
                                   clamp(fract(cell), 1e-3, 1 - 1e-3),
                               fragment.uv0.dx * scale, fragment.uv0.dy * scale);
}

/// Intersects the pixel's ray with the triangle's plane, which also works for one that was clipped.
Fragment make_fragment(View view, Facet facet, ivec2 pixel, float depth) {
    Fragment fragment;
    fragment.distance = distance_at_depth(view, depth);
    vec3 on_ray = view.axes * unproject(view, pixel, fragment.distance);
    // Not normalised, which would hold up all that follows.
    vec3 ray = view.orthographic != 0 ? view.axes[2] : view.axes * unproject(view, pixel, 1);
    mat2x3 edges = mat2x3(facet.position[1], facet.position[2]);
    bool thin = has_attribute(facet.format, vertex_thin);
    if (thin) {
        edges[1] = cross(edges[0], ray); // a line lies in the plane that faces the ray
        facet.flat_normal = normal_of(edges, facet.winding);
    }
    mat2x3 to_weights = mat2x3(cross(edges[1], ray), cross(ray, edges[0]));
    float facing = dot(edges[0], to_weights[0]);
    to_weights *= abs(facing) > 1e-36 ? 1 / facing : 0;
    vec2 pixel_size = perspective_scale(view, fragment.distance) * (1 / view.focal);
    Weights weights = Weights((on_ray - facet.position[0]) * to_weights,
                              view.axes[0] * to_weights * (pixel_size.x * view.texture_detail),
                              view.axes[1] * to_weights * (pixel_size.y * view.texture_detail));
    // Snapping lets a sliver cover a pixel that lies far outside it in these terms.
    weights.at = clamp(weights.at, 0, 1);
    weights.at.y = min(weights.at.y, 1 - weights.at.x);
    if (thin) {
        weights = Weights(vec2(weights.at.x, 0), vec2(weights.dx.x, 0), vec2(weights.dy.x, 0));
    }

    fragment.position = interpolate(facet.position, weights);
    fragment.world_position = fragment.position + view.origin_low + view.origin_high;
    fragment.local_position = interpolate(facet.local_position, weights);
    fragment.uv0 = interpolate(facet.uv0, weights);
    fragment.uv1 = interpolate(facet.uv1, weights);
    fragment.color = facet.color * vec3(1, weights.at);
    fragment.to_viewer = ray * -inversesqrt(dot(ray, ray));
    fragment.scale = facet.scale;
    fragment.front_facing = thin || (facing < 0) != (facet.winding < 0);
    fragment.has_normal = !thin || has_attribute(facet.format, vertex_normal);
    fragment.pixel_size = pixel_size.y;
    fragment.time = view.time;
    fragment.id = facet.instance_id;
    fragment.sky_light = 1;
    fragment.block_light = 0;
    fragment.openness = 1;
    if (has_attribute(facet.format, vertex_quads)) {
        finish_quad(fragment, facet);
    }

    vec3 normal = normalize_or(interpolate(facet.normal, weights),
                               facet.flat_normal == vec3(0) ? fragment.to_viewer : facet.flat_normal);
    vec3 tangent = interpolate(facet.tangent, weights);
    tangent = normalize_or(tangent - normal * dot(normal, tangent), vec3(0));
    float side = fragment.front_facing ? 1 : facet.back;
    fragment.normal = normal * side;
    fragment.tangent = tangent * side;
    fragment.bitangent = cross(normal, tangent) * (facet.handedness * side);
    return fragment;
}

#endif
