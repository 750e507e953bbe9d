#version 460
// Turns the visibility buffer into depths, ids, normals or motion; the options say which.

#include "lib/each_pixel.glsl"
#include "lib/fragment.glsl"
#include "shared/shading.h"

layout(push_constant, scalar) uniform Push {
    AttributeArguments args;
};

/// From the pixel to where its surface point was in the previous frame, in pixels, without either jitter.
vec2 find_motion(View view, ivec2 pixel, uvec2 visible) {
    View previous = args.previous_view.at[0];
    vec4 point = vec4(view.axes * unproject(view, pixel, 1), 0); // the background is infinitely far
    if (visible.y != 0) {
        uint index = args.slots.at[visible.x >> triangle_bits].instance;
        Instance instance = load_instance(args.scene, index);
        Instance earlier = instance;
        if (index < args.previous_count && args.previous_instances.at[index].geometry == instance.geometry) {
            earlier = args.previous_instances.at[index];
        }
        Placement now = place(instance, view);
        vec3 position =
            view.axes * unproject(view, pixel, distance_at_depth(view, uintBitsToFloat(visible.y)));
        point = vec4(place_point(place(earlier, previous), inverse(now.linear) * (position - now.offset)), 1);
    } else if (view.orthographic != 0) {
        return vec2(0);
    }
    vec4 clip = previous.clip_from_relative * point;
    vec2 was = clip.xy / clip.w - previous.principal;
    vec2 is = vec2(pixel + view.first_pixel) + 0.5 - view.principal;
    return clip.w > 0 ? was - is : vec2(max_half);
}

const uint kind = options & attribute_mask;

/// Gives floats as their bits.
uvec3 find_value(View view, ivec2 pixel, uvec2 visible) {
    float depth = uintBitsToFloat(visible.y);
    if (kind == attribute_motion) {
        return floatBitsToUint(vec3(find_motion(view, pixel, visible), depth));
    }
    if (visible.y == 0) {
        return uvec3(0);
    }
    if (options == attribute_depth) {
        return uvec3(floatBitsToUint(distance_at_depth(view, depth)));
    }
    if (kind == attribute_id) {
        Instance instance = load_instance(args.scene, args.slots.at[visible.x >> triangle_bits].instance);
        return uvec3(has_option(attribute_to_buffer) ? instance.object_id : instance.id);
    }
    Fragment fragment =
        make_fragment(view, load_facet(args.scene, view, args.slots, visible.x), pixel, depth);
    // The sample's depth comes from snapped vertices, so a capture takes that of the ray's true hit.
    return floatBitsToUint(kind == attribute_depth ? vec3(dot(fragment.position, view.axes[2]))
                                                   : fragment.normal);
}

void main() {
    View view = args.view.at[gl_WorkGroupID.z];
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
        uint texel = texel_index(view, pixel);
        uvec3 value = find_value(view, pixel, load_sample(args.visibility, texel));
        if (has_option(attribute_to_buffer)) {
            const uint words = kind == attribute_normal ? 3 : 1;
            [[unroll]] for (uint word = 0; word < words; ++word) {
                args.values.at[words * texel + word] = value[word];
            }
        } else if (kind == attribute_id) {
            imageStore(uint_images[args.target], stacked(pixel, view.size), value.xxxx);
        } else {
            imageStore(images[args.target], stacked(pixel, view.size), vec4(uintBitsToFloat(value), 0));
        }
    }
}
