#version 460
// Turns the visibility buffer into an image of depths, ids, normals or motion; the options say which.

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

void main() {
    View view = args.view.at[0];
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, view.size) {
        uvec2 visible = load_sample(args.visibility, texel_index(view, pixel));
        float depth = uintBitsToFloat(visible.y);
        vec4 value = vec4(0);
        uint id = 0;
        if (options == attribute_motion) {
            value.xyz = vec3(find_motion(view, pixel, visible), depth);
        } else if (visible.y != 0) {
            Triangle triangle = load_triangle(args.scene, view, args.slots, visible.x);
            id = triangle.instance_id;
            value.xyz = options == attribute_normal ? make_fragment(view, triangle, pixel, depth).normal
                                                    : vec3(distance_at_depth(view, depth));
        }
        if (options == attribute_id) {
            imageStore(uint_images[args.target], pixel, uvec4(id));
        } else {
            imageStore(images[args.target], pixel, value);
        }
    }
}
