#version 460
// Clips triangles to the near plane and the guard band (Sutherland and Hodgman), and queues the pieces.

#include "visibility/raster.glsl"

layout(local_size_x_id = 0) in;

const int plane_count = 5;
const int max_vertices = 3 + plane_count;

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
ScreenVertex snap_inside(vec4 clip) {
    ScreenVertex vertex = snap(clip);
    vertex.position =
        clamp(vertex.position + subpixels / 2, -guard_band * subpixels, guard_band * subpixels) -
        subpixels / 2;
    return vertex;
}

void clip_triangle(uint id) {
    Slot slot = args.slots.at[id >> triangle_bits];
    View view = load_view(view_of(slot));
    Instance instance = load_instance(args.scene, slot.instance);
    Placement placement = place(instance, view);
    Cluster cluster = load_cluster(args.scene, slot.cluster);
    uvec3 corners = load_corners(args.scene, slot, cluster, id & ((1 << triangle_bits) - 1));
    mat4 matrix = clip_from_local(view, placement);

    vec4 polygon[max_vertices];
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        polygon[corner] = transform(
            matrix, load_position(args.scene, load_vertex(args.scene, slot, cluster, corners[corner])), 1);
    }
    int count = clip_polygon(polygon);

    float culled_sign = culled_sign_for(slot, instance, placement);
    [[dont_unroll]] for (int index = 2; index < count; ++index) {
        ScreenVertex a = snap_inside(polygon[0]);
        ScreenVertex b = snap_inside(polygon[index - 1]);
        ScreenVertex c = snap_inside(polygon[index]);
        ivec4 bounds = pixel_bounds(view, a.position, b.position, c.position);
        float area = visible_area(a.position, b.position, c.position, culled_sign);
        if (!is_empty(bounds) && area != 0) {
            enqueue(set_up(a, b, c, area, id, view_of(slot)), bounds);
        }
    }
}

void main() {
    uint count = min(own_counter(clip_counter).at[0].count, args.queue_capacity);
    for (uint item = gl_GlobalInvocationID.x; item < count; item += gl_NumWorkGroups.x * group_size) {
        clip_triangle(ids_to_clip().at[item]);
    }
}
