#version 460
// Culls instances, picks the levels of detail that each could need, and gives their clusters slots.

#include "lib/counter.glsl"
#include "lib/scene.glsl"
#include "visibility/lod.glsl"
#include "visibility/scan.glsl"

layout(local_size_x = select_group_size) in;
layout(push_constant, scalar) uniform Push {
    SelectArguments args;
};

struct Selection {
    uint first_cluster;
    uint cluster_count;
    uint material;
};

shared Selection selections[select_group_size];
shared uint first_slots[select_group_size];
shared uint group_first_slot;

Selection select_levels(Geometry geometry, vec2 range) {
    LevelPtr levels = LevelPtr(word_address(args.scene, geometry.first_word));
    uint first = no_index;
    uint end = 0;
    for (uint index = 0; index < geometry.level_count; ++index) {
        Level level = levels.at[index];
        if (level.from > range.y) {
            break;
        }
        if (level.to > range.x) {
            first = min(first, level.first_cluster);
            end = level.first_cluster + level.cluster_count * cluster_words;
        }
    }
    return Selection(geometry.first_word + first, end == 0 ? 0 : (end - first) / cluster_words,
                     geometry.material);
}

bool is_shown(uint index) {
    uint draw = index - args.scene.retained_count;
    return index < args.scene.retained_count ? args.shows_retained != 0
                                             : draw >= args.shown_draws.x && draw < args.shown_draws.y;
}

Selection select_instance(uint index, View view) {
    const Selection nothing = Selection(0, 0, 0);
    if (index >= args.scene.instance_count) {
        return nothing;
    }
    Instance instance = load_instance(args.scene, index);
    if (instance.geometry == no_index ||
        (has_option(select_shadows) ? (instance.flags & instance_casts_shadows) == 0 : !is_shown(index))) {
        return nothing;
    }
    Geometry geometry = args.scene.geometries.at[instance.geometry];
    Placement placement = place(instance, view);
    vec3 center = place_point(placement, geometry.bounds.xyz);
    float scale = max_scale(placement);
    if (!(scale > 0) ||
        !(has_option(select_everything) || in_frustum(view, center, geometry.bounds.w * scale))) {
        return nothing;
    }

    vec2 range;
    if ((geometry.flags & geometry_by_distance) != 0) {
        range = vec2(view.lod_tolerance > 0 ? distance(center, view.viewer) : 0);
    } else {
        float ahead = dot(center, view.axes[2]);
        float reach = geometry.lod_radius * scale;
        range = vec2(permitted_error(view, ahead - reach, scale) * 0.999,
                     permitted_error(view, ahead + reach, scale) * 1.001);
    }
    Selection selection = select_levels(geometry, range);
    selection.material = instance.material == no_index ? selection.material : instance.material;
    return selection;
}

/// The lane whose instance the group's `slot`-th slot belongs to.
uint find_owner(uint slot) {
    uint lane = 0;
    [[unroll]] for (uint step = select_group_size / 2; step > 0; step /= 2) {
        lane += first_slots[lane + step] <= slot ? step : 0;
    }
    return lane;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint view = gl_WorkGroupID.y;
    uint group = view * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    Selection selection = select_instance(gl_GlobalInvocationID.x, args.views.at[view]);
    uint total;
    first_slots[lane] = scan_workgroup(selection.cluster_count, total);
    if (has_option(select_counts)) {
        if (lane == 0) {
            args.group_totals.at[group] = total;
        }
        return;
    }

    selections[lane] = selection;
    if (lane == 0 && total > 0) {
        group_first_slot = has_option(select_ordered) ? args.group_totals.at[group]
                                                      : reserve(args.counter, total, group_size);
    }
    barrier();

    // All lanes share the writing, because one instance may have a hundred thousand clusters.
    for (uint slot = lane; slot < total && group_first_slot + slot < args.slot_capacity;
         slot += select_group_size) {
        uint owner = find_owner(slot);
        args.slots.at[group_first_slot + slot] =
            Slot(gl_WorkGroupID.x * select_group_size + owner,
                 selections[owner].first_cluster + (slot - first_slots[owner]) * cluster_words,
                 selections[owner].material | view << slot_view_shift);
    }
}
