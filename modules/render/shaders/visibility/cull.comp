#version 460
// Decides which slots are rasterised. Occlusion takes two phases: the early one tests against the last
// frame's depth, which is only a guess, and the late one tests what that hid against this frame's.

#include "lib/counter.glsl"
#include "lib/scene.glsl"
#include "visibility/lod.glsl"
#include "visibility/pyramid.glsl"

layout(local_size_x_id = 0) in;
layout(push_constant, scalar) uniform Push {
    CullArguments args;
};

/// The pixel centres that a sphere may cover, and its nearest depth.
struct Footprint {
    ivec2 first;
    ivec2 last;
    float depth;
};

/// False if the sphere reaches the near plane, and so has no useful footprint.
bool find_footprint(View view, Cluster cluster, vec3 center, float radius, out Footprint footprint) {
    vec3 local = center * view.axes;
    vec2 low = local.xy - radius;
    vec2 high = local.xy + radius;
    if (view.orthographic == 0) {
        vec2 inverse_distances = 1 / vec2(local.z - radius, local.z + radius);
        low = min(low * inverse_distances.x, low * inverse_distances.y);
        high = max(high * inverse_distances.x, high * inverse_distances.y);
    }
    float snapping = is_thin(cluster) ? 1 : 1.0 / 64;
    vec2 shift = view.principal - view.first_pixel - 0.5;
    footprint.first = round_to_int(clamp(ceil(low * view.focal + shift - snapping), vec2(0), view.size));
    footprint.last =
        round_to_int(clamp(floor(high * view.focal + shift + snapping), vec2(-1), view.size - 1));
    footprint.depth = depth_at_distance(view, local.z - radius);
    return local.z - radius > view.near;
}

bool is_occluded(Instance instance, Cluster cluster, float radius) {
    View view = args.pyramid_view.at[0];
    Footprint footprint;
    if (!find_footprint(view, cluster, place_point(place(instance, view), cluster.bounds.xyz), radius,
                        footprint) ||
        any(greaterThan(footprint.first, footprint.last))) {
        return false;
    }
    // The finest level at which the footprint spans at most five texels.
    ivec2 extent = footprint.last - footprint.first;
    int level = max(findMSB(max(extent.x, extent.y)) - 1 - int(pyramid_first_shift), 0);
    if (level >= pyramid_levels) {
        return false;
    }
    ivec2 first = footprint.first >> (pyramid_first_shift + level);
    ivec2 last = footprint.last >> (pyramid_first_shift + level);
    uint depth = floatBitsToUint(footprint.depth * 1.00001);
    for (int y = first.y; y <= last.y; ++y) {
        uint row = pyramid_index(view.size, level, ivec2(0, y));
        for (int x = first.x; x <= last.x; ++x) {
            if (args.pyramid.at[row + x] <= depth) {
                return false;
            }
        }
    }
    return true;
}

/// A cluster and its replacement ask this with the same numbers, and must get the same answer.
bool is_fine_enough(View view, Placement placement, float scale, vec4 bounds, float error) {
    precise vec3 center = placement.linear[0] * bounds.x + placement.linear[1] * bounds.y +
                          placement.linear[2] * bounds.z + placement.offset;
    precise vec3 along = center * view.axes[2];
    precise float nearest = along.x + along.y + along.z - bounds.w * scale;
    return error <= permitted_error(view, nearest, scale);
}

/// Tests in the instance's own space, where the cone holds under any scale, mirrored or not.
bool faces_away(View view, Placement placement, Cluster cluster) {
    mat3 to_local = inverse(placement.linear);
    if (view.orthographic != 0) {
        return dot(normalize(to_local * view.axes[2]), cluster.cone.xyz) > cluster.cone.w + 1e-3;
    }
    vec3 from_eye = cluster.bounds.xyz + to_local * placement.offset;
    return dot(from_eye, cluster.cone.xyz) > (cluster.cone.w + 1e-3) * length(from_eye) + cluster.bounds.w;
}

/// The list that a slot belongs in, or no_index.
uint cull(Slot slot) {
    View view = args.views.at[has_option(cull_many_views) ? view_of(slot) : 0];
    Instance instance = load_instance(args.scene, slot.instance);
    Cluster cluster = load_cluster(args.scene, slot.cluster);
    Placement placement = place(instance, view);
    float scale = max_scale(placement);
    float radius = cluster.bounds.w * scale * 1.001;
    uint flags = args.scene.materials.at[material_of(slot)].flags;

    if (has_option(cull_shadows) && is_thin(cluster)) {
        return no_index;
    }
    if (!has_option(cull_late)) {
        if (!is_fine_enough(view, placement, scale, cluster.self_bounds, cluster.self_error) ||
            is_fine_enough(view, placement, scale, cluster.parent_bounds, cluster.parent_error)) {
            return no_index;
        }
        vec3 center = place_point(placement, cluster.bounds.xyz);
        Footprint footprint;
        bool between_pixels = find_footprint(view, cluster, center, radius, footprint) &&
                              any(greaterThan(footprint.first, footprint.last));
        bool one_sided = hides_back_faces(args.scene, instance, flags, has_option(cull_shadows));
        if (!has_option(cull_nothing) && (between_pixels || !in_frustum(view, center, radius) ||
                                          (one_sided && faces_away(view, placement, cluster)))) {
            return no_index;
        }
    }
    if (has_option(cull_occlusion) && is_occluded(instance, cluster, radius)) {
        return has_option(cull_late) ? no_index : occluded_list;
    }
    if ((flags & material_layered) != 0) {
        return args.list_for_blended;
    }
    return (flags & material_masked) != 0 ? masked_list : opaque_list;
}

void append(uint list, uint counter, uint slot, uint per_group) {
    uint position = reserve_together(counter_at(args.counters, counter), 1, per_group);
    args.lists.at[list * args.slot_capacity + position] = slot;
}

void main() {
    uint count = min(args.counters.at[args.input_counter].count, args.slot_capacity);
    for (uint item = gl_GlobalInvocationID.x; item < count; item += gl_NumWorkGroups.x * group_size) {
        uint slot = has_option(cull_late) ? args.lists.at[occluded_list * args.slot_capacity + item] : item;
        uint list = cull(args.slots.at[slot]);
        if (list == opaque_list) {
            append(list, args.opaque, slot, 1);
        } else if (list == occluded_list) {
            append(list, args.occluded, slot, group_size);
        } else if (list == masked_list) {
            append(list, args.masked, slot, 1);
        } else if (list == blended_list) {
            append(list, args.blended, slot, 1);
        }
    }
}
