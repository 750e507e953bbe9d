#version 460
// One workgroup to a cluster: transforms its vertices once, draws its small triangles with a thread each,
// and passes on those that are large or need clipping.

#include "visibility/raster.glsl"

#include "visibility/write_sample.glsl"

layout(local_size_x_id = 0) in;

/// A vertex outside the near plane or the guard band has this for x, and for y the planes it is outside.
const int unsnapped = -0x7FFFFFFF;

shared ivec2 positions[1 << triangle_bits];
shared float depths[1 << triangle_bits];

ScreenVertex snap_or_mark(vec4 clip, int guard_band) {
    float reach = guard_band * clip.w;
    int outside = (clip.z <= clip.w ? 0 : 1) | (clip.x <= reach ? 0 : 2) | (clip.x >= -reach ? 0 : 4) |
                  (clip.y <= reach ? 0 : 8) | (clip.y >= -reach ? 0 : 16);
    ScreenVertex vertex = snap(clip);
    vertex.position = outside == 0 ? vertex.position : ivec2(unsnapped, outside);
    return vertex;
}

void request_clipping(ivec2 a, ivec2 b, ivec2 c, uint id) {
    if (max(a.x, max(b.x, c.x)) == unsnapped && (a.y & b.y & c.y) != 0) {
        return; // all outside one plane
    }
    uint position = reserve_together(own_counter(clip_counter), 1, group_size);
    if (position < args.queue_capacity) {
        ids_to_clip().at[position] = id;
    }
}

int edge_value(ivec2 from, ivec2 edge, ivec2 pixel) {
    ivec2 offset = pixel * subpixels - from;
    return edge.x * offset.y - edge.y * offset.x + edge_bias(edge);
}

void draw_small(View view, ScreenTriangle triangle, ivec4 bounds) {
    ivec2 ab = triangle.b - triangle.a;
    ivec2 bc = triangle.c - triangle.b;
    ivec2 ca = triangle.a - triangle.c;
    ivec3 step_x = -ivec3(ab.y, bc.y, ca.y) * subpixels;
    ivec3 step_y = ivec3(ab.x, bc.x, ca.x) * subpixels;
    ivec3 row = ivec3(edge_value(triangle.a, ab, bounds.xy), edge_value(triangle.b, bc, bounds.xy),
                      edge_value(triangle.c, ca, bounds.xy));
    // One loop for both axes, so that lanes with differently shaped boxes do not wait for each other's rows.
    ivec3 edges = row;
    prepare_samples(view, triangle.id);
    for (ivec2 pixel = bounds.xy; pixel.y <= bounds.w;) {
        if ((edges.x | edges.y | edges.z) >= 0) {
            write_sample(view, pixel, depth_at(triangle.depth_plane, triangle.a, pixel), triangle.id);
        }
        bool wraps = pixel.x == bounds.z;
        row += wraps ? step_y : ivec3(0);
        edges = wraps ? row : edges + step_x;
        pixel = wraps ? ivec2(bounds.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
    }
}

/// Returns whether it drew the triangle itself.
bool draw_triangle(View view, uint view_index, uvec3 corners, float culled_sign, uint id) {
    ivec2 a = positions[corners.x];
    ivec2 b = positions[corners.y];
    ivec2 c = positions[corners.z];
    if (min(a.x, min(b.x, c.x)) == unsnapped) {
        request_clipping(a, b, c, id);
        return false;
    }
    ivec4 bounds = pixel_bounds(view, a, b, c);
    float area = visible_area(a, b, c, culled_sign);
    if (is_empty(bounds) || area == 0) {
        return false;
    }
    ScreenTriangle triangle = set_up(ScreenVertex(a, depths[corners.x]), ScreenVertex(b, depths[corners.y]),
                                     ScreenVertex(c, depths[corners.z]), area, id, view_index);
    ivec2 extent = max(a, max(b, c)) - min(a, min(b, c));
    ivec2 box = bounds.zw - bounds.xy + 1;
    if (has_option(raster_small_in_hardware) || max(extent.x, extent.y) > max_small_side * subpixels ||
        box.x * box.y > max_small_area) {
        enqueue(triangle, bounds);
        return false;
    }
    draw_small(view, triangle, bounds);
    return true;
}

/// Returns how many triangles this lane drew.
uint draw_cluster(uint slot_index) {
    Slot slot = args.slots.at[slot_index];
    if (has_option(raster_masked) && args.scene.materials.at[material_of(slot)].bin != args.bin) {
        return 0;
    }
    View view = load_view(view_of(slot));
    Instance instance = load_instance(args.scene, slot.instance);
    Placement placement = place(instance, view);
    Cluster cluster = load_cluster(args.scene, slot.cluster);
    mat4 matrix = clip_from_local(view, placement);

    for (uint corner = lane_index(); corner < corner_count(cluster); corner += group_size) {
        vec3 position = load_corner(view, placement, slot, cluster, corner);
        ScreenVertex vertex = snap_or_mark(transform(matrix, position, 1), view.guard_band);
        // Lines and points get their width in the clipping kernel.
        positions[corner] =
            is_thin(cluster) && vertex.position.x != unsnapped ? ivec2(unsnapped, 0) : vertex.position;
        depths[corner] = vertex.depth;
    }
    barrier();

    float culled_sign = culled_sign_for(slot, instance, placement);
    uint drawn = 0;
    for (uint triangle = lane_index(); triangle < triangle_count(cluster); triangle += group_size) {
        uvec3 corners = corners_of(slot, cluster, triangle);
        uint id = slot_index << triangle_bits | triangle;
        drawn += draw_triangle(view, view_of(slot), corners, culled_sign, id) ? 1 : 0;
    }
    barrier();
    return drawn;
}

void main() {
    CounterPtr counter = counter_at(args.counters, args.cluster_counter);
    uint count = counter.at[0].count;
    uint drawn = 0;
    UNIFORM_LOOP(item, gl_WorkGroupID.x, count, gl_NumWorkGroups.x,
                 drawn += draw_cluster(args.clusters.at[item]));
    count_triangles(counter, drawn);
}
