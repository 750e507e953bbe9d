#version 460
// Clips triangles to the near plane and the guard band (Sutherland and Hodgman), and queues the pieces.

#include "visibility/raster.glsl"

layout(local_size_x_id = 0) in;

const int plane_count = 5;
const int max_vertices = 3 + plane_count;

int guard_band; // of the current triangle's view

/// Not negative inside. These are the comparisons by which raster_clusters.comp marks vertices.
float plane_distance(int plane, vec4 clip) {
    float coordinate = plane < 3 ? clip.x : clip.y;
    precise float distance =
        plane == 0 ? clip.w - clip.z : guard_band * clip.w + ((plane & 1) != 0 ? coordinate : -coordinate);
    return distance;
}

/// Always measured from the inside vertex, so that both triangles on an edge get the same point.
vec4 intersect(int plane, vec4 inside, vec4 outside) {
    precise float from = plane_distance(plane, inside);
    precise vec4 point = inside + (outside - inside) * (from / (from - plane_distance(plane, outside)));
    point.w = plane == 0 ? point.z : point.w; // rounding must not carry it behind the eye
    return point;
}

int clip_polygon(inout vec4 polygon[max_vertices]) {
    int count = 3;
    [[dont_unroll]] for (int plane = 0; plane < plane_count && count > 0; ++plane) {
        vec4 source[max_vertices] = polygon;
        vec4 previous = source[count - 1];
        int kept = 0;
        [[dont_unroll]] for (int index = 0; index < count; ++index) {
            vec4 current = source[index];
            bool inside = plane_distance(plane, current) >= 0;
            if (inside != plane_distance(plane, previous) >= 0 && kept < max_vertices) {
                polygon[kept++] = intersect(plane, inside ? current : previous, inside ? previous : current);
            }
            if (inside && kept < max_vertices) {
                polygon[kept++] = current;
            }
            previous = current;
        }
        count = kept;
    }
    return count;
}

/// Rounding can leave a cut just outside the guard band, where the hardware would clip it again.
ScreenVertex keep_inside(ScreenVertex vertex) {
    vertex.position =
        clamp(vertex.position + subpixels / 2, -guard_band * subpixels, guard_band * subpixels) -
        subpixels / 2;
    return vertex;
}

void enqueue_if_visible(ScreenVertex a, ScreenVertex b, ScreenVertex c, float culled_sign, uint id,
                        uint view) {
    ivec4 bounds = pixel_bounds(load_view(view), a.position, b.position, c.position);
    float area = visible_area(a.position, b.position, c.position, culled_sign);
    if (!is_empty(bounds) && area != 0) {
        enqueue(set_up(a, b, c, area, id, view), bounds);
    }
}

/// Clips a line, or a point if its ends are equal, and turns it into a parallelogram one pixel across.
int widen_segment(vec4 from, vec4 to, out ScreenVertex corners[max_vertices]) {
    [[dont_unroll]] for (int plane = 0; plane < plane_count; ++plane) {
        bvec2 outside = lessThan(vec2(plane_distance(plane, from), plane_distance(plane, to)), vec2(0));
        if (all(outside)) {
            return 0;
        }
        vec4 cut = intersect(plane, outside.x ? to : from, outside.x ? from : to);
        from = outside.x ? cut : from;
        to = outside.y ? cut : to;
    }
    ScreenVertex a = snap(from);
    ScreenVertex b = snap(to);
    ivec2 extent = abs(b.position - a.position);
    ivec2 across = extent.x >= extent.y ? ivec2(0, subpixels / 2) : ivec2(subpixels / 2, 0);
    ivec2 along = from == to ? across.yx : ivec2(0);
    corners[0] = ScreenVertex(a.position - along - across, a.depth);
    corners[1] = ScreenVertex(b.position + along - across, b.depth);
    corners[2] = ScreenVertex(b.position + along + across, b.depth);
    corners[3] = ScreenVertex(a.position - along + across, a.depth);
    return 4;
}

void clip_triangle(uint id) {
    Slot slot = args.slots.at[id >> triangle_bits];
    View view = load_view(view_of(slot));
    Instance instance = load_instance(args.scene, slot.instance);
    Placement placement = place(instance, view);
    Cluster cluster = load_cluster(args.scene, slot.cluster);
    uvec3 corners = corners_of(slot, cluster, id & ((1 << triangle_bits) - 1));
    mat4 matrix = clip_from_local(view, placement);
    guard_band = view.guard_band;

    vec4 polygon[max_vertices];
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        polygon[corner] = transform(matrix, load_corner(view, placement, slot, cluster, corners[corner]), 1);
    }

    ScreenVertex snapped[max_vertices];
    int count;
    if (is_thin(cluster)) {
        count = widen_segment(polygon[0], polygon[1], snapped);
    } else {
        count = clip_polygon(polygon);
        [[dont_unroll]] for (int index = 0; index < count; ++index) { snapped[index] = snap(polygon[index]); }
    }
    float culled_sign = is_thin(cluster) ? 0 : culled_sign_for(slot, instance, placement);
    [[dont_unroll]] for (int index = 2; index < count; ++index) {
        enqueue_if_visible(keep_inside(snapped[0]), keep_inside(snapped[index - 1]),
                           keep_inside(snapped[index]), culled_sign, id, view_of(slot));
    }
}

void main() {
    uint count = min(own_counter(clip_counter).at[0].count, args.queue_capacity);
    for (uint item = gl_GlobalInvocationID.x; item < count; item += gl_NumWorkGroups.x * group_size) {
        clip_triangle(ids_to_clip().at[item]);
    }
}
