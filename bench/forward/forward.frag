#version 460

#include "shading/lighting.glsl"

#include "forward.h"
#include "lib/color.glsl"
#include "post/tone_curves.glsl"

layout(push_constant, scalar) uniform Push {
    ForwardArguments args;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    Fragment fragment;
    fragment.position = position;
    fragment.to_viewer = -normalize(position);
    fragment.normal = normalize(normal);
    Surface surface = default_surface(fragment);
    surface.base_color = args.base_color;
    surface.roughness = args.roughness;
    Reflector reflector = make_reflector(args.inputs.at[0], fragment, surface);
    vec3 radiance = light_surface(args.inputs.at[0], args.view.at[0], ivec2(0), fragment, surface, reflector);
    color = vec4(linear_to_srgb(clamp(neutral(radiance), 0, 1)), 1);
}
