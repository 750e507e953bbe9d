// Rebuilds, from a visibility sample, what a rasteriser would have interpolated.
#ifndef TESSERA_FRAGMENT_GLSL
#define TESSERA_FRAGMENT_GLSL

#include "lib/triangle.glsl"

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

#define INTERPOLATE(weights, a, b, c) ((a) + ((b) - (a)) * (weights).at.x + ((c) - (a)) * (weights).at.y)

/// For a vector whose length is an area, which at the scale of atoms or planets cannot be squared again.
vec3 normalize_area(vec3 vector, vec3 fallback) {
    float largest = max_of(abs(vector));
    return normalize_or(vector * (largest > 1e12 ? 1e-20 : (largest < 1e-12 ? 1e20 : 1)), fallback);
}

Coordinates interpolate_coordinates(Weights weights, vec2 a, vec2 b, vec2 c) {
    mat2 edges = mat2(b - a, c - a);
    return Coordinates(a + edges * weights.at, edges * weights.dx, edges * weights.dy);
}

/// `edges` are the placed triangle's, from its first vertex.
void interpolate_attributes(inout Fragment fragment, Triangle t, Weights weights, mat2x3 edges) {
    if (has_attribute(t.format, vertex_normal)) {
        vec3 a = decode_normal(t.a.normal);
        vec3 local = INTERPOLATE(weights, a, decode_normal(t.b.normal), decode_normal(t.c.normal));
        fragment.normal = normalize_area(normal_matrix(t.placement) * local, fragment.normal);
    }
    fragment.uv0 = interpolate_coordinates(weights, t.a.uv0, t.b.uv0, t.c.uv0);
    fragment.uv1 = fragment.uv0;
    if (has_attribute(t.format, vertex_uv1)) {
        fragment.uv1 = interpolate_coordinates(weights, t.a.uv1, t.b.uv1, t.c.uv1);
    }
    fragment.color = vec4(1);
    if (has_attribute(t.format, vertex_color)) {
        vec4 a = decode_color(t.a.color);
        fragment.color = INTERPOLATE(weights, a, decode_color(t.b.color), decode_color(t.c.color));
    }

    // Without tangents, the triangle's own direction of growing u serves. As in glTF, the bitangent is then
    // that of falling v.
    mat2 uv_edges = mat2(t.b.uv0 - t.a.uv0, t.c.uv0 - t.a.uv0);
    vec3 tangent = (edges[0] * uv_edges[1].y - edges[1] * uv_edges[0].y) * sign(determinant(uv_edges));
    bool left_handed = determinant(uv_edges) > 0;
    if (has_attribute(t.format, vertex_tangent)) {
        vec3 a = decode_tangent(t.a.tangent);
        tangent = t.placement.linear *
                  INTERPOLATE(weights, a, decode_tangent(t.b.tangent), decode_tangent(t.c.tangent));
        left_handed = t.a.tangent >> 31 != 0;
    }
    fragment.tangent = normalize_or(tangent - fragment.normal * dot(fragment.normal, tangent), vec3(0));
    fragment.bitangent =
        cross(fragment.normal, fragment.tangent) * (left_handed != is_mirrored(t.placement) ? -1 : 1);
}

/// Reads a quad's light, and turns its UVs from cells into tiles of the atlas and blocks of the chunk.
void finish_quad(inout Fragment fragment, Triangle t) {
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
Fragment make_fragment(View view, Triangle triangle, ivec2 pixel, float depth) {
    Placement placement = triangle.placement;
    mat2x3 local_edges =
        mat2x3(triangle.b.position - triangle.a.position, triangle.c.position - triangle.a.position);
    vec3 corner = place_point(placement, triangle.a.position);
    mat2x3 edges = placement.linear * local_edges;

    Fragment fragment;
    fragment.distance = distance_at_depth(view, depth);
    vec3 on_ray = view.axes * unproject(view, pixel, fragment.distance);
    vec3 ray = view.orthographic != 0 ? view.axes[2] : normalize(view.axes * unproject(view, pixel, 1));
    bool thin = has_attribute(triangle.format, vertex_thin);
    if (thin) {
        edges[1] = cross(edges[0], ray); // a line lies in the plane that faces the ray
    }
    vec3 plane = cross(edges[0], edges[1]);
    float facing = dot(ray, plane);
    mat2x3 to_weights =
        mat2x3(cross(edges[1], ray), cross(ray, edges[0])) * (abs(facing) > 1e-36 ? 1 / facing : 0);
    vec2 pixel_size = perspective_scale(view, fragment.distance) * (1 / view.focal);
    Weights weights = Weights((on_ray - corner) * to_weights,
                              view.axes[0] * to_weights * (pixel_size.x * view.texture_detail),
                              view.axes[1] * to_weights * (pixel_size.y * view.texture_detail));
    // Snapping lets a sliver cover a pixel that lies far outside it in these terms.
    weights.at = max(weights.at, 0);
    if (thin) {
        weights = Weights(vec2(weights.at.x, 0), vec2(weights.dx.x, 0), vec2(weights.dy.x, 0));
    }
    weights.at *= 1 / max(weights.at.x + weights.at.y, 1);

    fragment.position = corner + edges * weights.at;
    fragment.world_position = fragment.position + view.origin_low + view.origin_high;
    fragment.local_position = triangle.a.position + local_edges * weights.at;
    fragment.to_viewer = -ray;
    fragment.scale =
        (length(placement.linear[0]) + length(placement.linear[1]) + length(placement.linear[2])) / 3;
    fragment.front_facing = thin || (facing < 0) != is_mirrored(placement);
    fragment.has_normal = !thin || has_attribute(triangle.format, vertex_normal);
    fragment.normal = normalize_area(is_mirrored(placement) ? -plane : plane, -ray);
    fragment.pixel_size = pixel_size.y;
    fragment.time = view.time;
    fragment.id = triangle.instance_id;
    fragment.sky_light = 1;
    fragment.block_light = 0;
    fragment.openness = 1;
    interpolate_attributes(fragment, triangle, weights, edges);
    if (has_attribute(triangle.format, vertex_quads)) {
        finish_quad(fragment, triangle);
    }

    float side = fragment.front_facing || (triangle.material_flags & material_double_sided) == 0 ? 1 : -1;
    fragment.normal *= side;
    fragment.tangent *= side;
    fragment.bitangent *= side;
    return fragment;
}

#endif
