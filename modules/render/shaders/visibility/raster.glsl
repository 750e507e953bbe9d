// What all the rasterisers share: one transform, one snap, one depth formula and one way to write a sample.
// That is why they meet without cracks and agree to the bit.

#include "lib/counter.glsl"
#include "lib/quad.glsl"

layout(push_constant, scalar) uniform Push {
    RasterArguments args;
};

struct ScreenVertex {
    ivec2 position;
    float depth;
};

View load_view(uint index) {
    return args.views.at[index];
}

CounterPtr own_counter(uint which) {
    return counter_at(args.counters, args.first_counter + which);
}

uint64_tPtr band_links() {
    return uint64_tPtr(uint64_t(args.queue) + uint64_t(args.queue_capacity) * screen_triangle_bytes);
}

uintPtr ids_to_clip() {
    return uintPtr(uint64_t(band_links()) + uint64_t(args.queue_capacity) * 8);
}

uintPtr strip_lists() {
    return uintPtr(uint64_t(ids_to_clip()) + uint64_t(args.queue_capacity) * 4);
}

/// Spelled out, because `precise` fixes the order of sums only where the source gives one.
vec4 transform(mat4 matrix, vec3 point, float w) {
    precise vec4 result = matrix[0] * point.x + (matrix[1] * point.y + (matrix[2] * point.z + matrix[3] * w));
    return result;
}

mat4 clip_from_local(View view, Placement placement) {
    mat4 matrix = view.clip_from_relative;
    return mat4(transform(matrix, placement.linear[0], 0), transform(matrix, placement.linear[1], 0),
                transform(matrix, placement.linear[2], 0), transform(matrix, placement.offset, 1));
}

/// How far a quad grows at a corner, in cells. Quads meet in T-junctions, which snapping would open, so each
/// edge moves out by about 1/100 pixel. Blended ones stay as they are, as an overlap would show as much.
vec3 quad_growth(View view, Placement placement, PackedQuad quad, uint corner) {
    const float pixels = 0.01;
    const float max_slant = 32;
    const float rounding = 2e-4;
    mat3 m = placement.linear;
    vec3 local = quad_corner(quad, corner, vec3(0));
    precise vec3 to = m[0] * local.x + (m[1] * local.y + (m[2] * local.z + placement.offset));
    to = view.orthographic != 0 ? view.axes[2] : to;
    mat3 rows = transpose(m);
    precise vec3 squares = rows[0] * rows[0] + (rows[1] * rows[1] + rows[2] * rows[2]);
    precise vec3 along = abs(rows[0] * to.x + (rows[1] * to.y + rows[2] * to.z)) / squares;
    uint axis = quad_face(quad) >> 1;
    float height = axis == 0 ? along.x : (axis == 1 ? along.y : along.z);
    precise vec3 growth = rounding + min(1 + along / (height + 1e-20), max_slant) *
                                         ((along.x + along.y + along.z) * (pixels / view.focal.y));
    return has_option(raster_blended) ? vec3(0) : min(growth, 0.125);
}

vec3 load_corner(View view, Placement placement, Slot slot, Cluster cluster, uint corner) {
    if (holds_quads(cluster)) {
        PackedQuad quad = load_quad(args.scene, slot, cluster, corner >> 2);
        return quad_corner(quad, corner, quad_growth(view, placement, quad, corner));
    }
    return load_position(args.scene, load_vertex(args.scene, slot, cluster, corner));
}

uvec3 corners_of(Slot slot, Cluster cluster, uint triangle) {
    return holds_quads(cluster) ? quad_triangle(triangle) : load_corners(args.scene, slot, cluster, triangle);
}

ScreenVertex snap(vec4 clip) {
    precise vec3 projected = clip.xyz * (1 / clip.w);
    return ScreenVertex(round_to_int(projected.xy * subpixels) - subpixels / 2, projected.z);
}

/// The first and last pixel centres in a triangle's bounding box and in the view, as xy and zw.
ivec4 pixel_bounds(View view, ivec2 a, ivec2 b, ivec2 c) {
    ivec2 first = min(a, min(b, c)) + (subpixels - 1) >> subpixel_bits;
    ivec2 last = max(a, max(b, c)) >> subpixel_bits;
    return ivec4(max(first, view.first_pixel), min(last, view.first_pixel + view.size - 1));
}

bool is_empty(ivec4 bounds) {
    return any(greaterThan(bounds.xy, bounds.zw));
}

int64_t wide_cross(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

/// Twice the area, if the triangle is to be drawn, and otherwise 0. Counter-clockwise is negative, as y
/// points down. `culled_sign` is the sign of a back face's area, or 0 to keep both.
float visible_area(ivec2 a, ivec2 b, ivec2 c, float culled_sign) {
    float area = float(wide_cross(b - a, c - a));
    return area * culled_sign > 0 ? 0 : area;
}

float culled_sign_for(Slot slot, Instance instance, Placement placement) {
    uint flags = args.scene.materials.at[material_of(slot)].flags;
    if (!hides_back_faces(args.scene, instance, flags, has_option(raster_depth_only))) {
        return 0;
    }
    return is_mirrored(placement) ? -1 : 1;
}

ScreenTriangle set_up(ScreenVertex a, ScreenVertex b, ScreenVertex c, float area, uint id, uint view) {
    // The plane starts from the farthest vertex, whose small depth would otherwise drown in rounding.
    bool from_b = b.depth < a.depth && b.depth <= c.depth;
    bool from_c = c.depth < a.depth && !from_b;
    ScreenVertex first = from_b ? b : (from_c ? c : a);
    ScreenVertex next = from_b ? c : (from_c ? a : b);
    ScreenVertex previous = from_b ? a : (from_c ? b : c);
    ScreenVertex second = area > 0 ? next : previous;
    ScreenVertex third = area > 0 ? previous : next;

    vec2 u = vec2(second.position - first.position);
    vec2 v = vec2(third.position - first.position);
    precise vec2 slopes =
        (vec2(v.y, -v.x) * (second.depth - first.depth) + vec2(-u.y, u.x) * (third.depth - first.depth)) *
        (1 / abs(area));
    return ScreenTriangle(first.position, second.position, third.position, id, view,
                          vec3(first.depth, slopes), 0);
}

float depth_at(vec3 plane, ivec2 anchor, ivec2 pixel) {
    vec2 offset = vec2(pixel * subpixels - anchor);
    precise float depth = plane.x + (plane.y * offset.x + plane.z * offset.y);
    return depth;
}

/// The top-left rule: a pixel centre exactly on an edge belongs to the triangle below or to the right of it.
int edge_bias(ivec2 edge) {
    return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : -1;
}

/// Large triangles are cut into horizontal bands: of about equal area for a GPU, and along the strips for a
/// CPU.
int band_height(ivec4 bounds) {
    return on_cpu ? strip_height : max(8, 2048 >> findMSB(bounds.z - bounds.x + 1));
}

int first_band_row(ivec4 bounds) {
    return on_cpu ? bounds.y & -strip_height : bounds.y;
}

/// Near bands come first, to hide the others; but far ones if they are blended, as layers are read last
/// first.
void link_band(uint first, ScreenTriangle triangle, ivec4 bounds) {
    uint strip = uint(first_band_row(bounds) / strip_height) + triangle.band + 5 * triangle.view;
    uint group = bitfieldReverse(strip) >> 32 - strip_group_bits; // a thread takes neighbouring workgroups
    // Eight steps to each halving of the depth.
    uint nearness =
        floatBitsToUint(depth_at(triangle.depth_plane, triangle.a, bounds.xy + bounds.zw >> 1)) >> 20;
    uint list = (has_option(raster_blended) ? nearness : ~nearness) % lists_in_strip;
    uint next = atomicExchange(strip_lists().at[group * lists_in_strip + list], first + triangle.band);
    band_links().at[first + triangle.band] = pack64(uvec2(next, first));
}

/// Hands a triangle to the large-triangle kernel or to the hardware.
void enqueue(ScreenTriangle triangle, ivec4 bounds) {
    const bool hardware = has_option(raster_large_in_hardware);
    uint bands = hardware ? 1 : 1 + (bounds.w - first_band_row(bounds) >> findMSB(band_height(bounds)));
    uint first = reserve_together(own_counter(queue_counter), bands, hardware ? 0 : 1);
    for (; triangle.band < bands && first + triangle.band < args.queue_capacity; ++triangle.band) {
        const bool in_strips = on_cpu && !hardware;
        if (!in_strips || triangle.band == 0) {
            args.queue.at[first + triangle.band] = triangle;
        }
        if (in_strips) {
            link_band(first, triangle, bounds);
        }
    }
}

void count_triangles(CounterPtr counter, uint count) {
    if (has_option(raster_statistics) && count > 0) {
        atomicAdd(counter.at[0].triangles, count);
    }
}
