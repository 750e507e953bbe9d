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
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    View view = args.view.at[0];
    Fragment fragment;
    fragment.position = position;
    fragment.distance = dot(position, view.axes[2]);
    fragment.to_viewer = -normalize(position);
    fragment.normal = normalize(gl_FrontFacing ? normal : -normal);
    fragment.uv0 = fragment.uv1 = Coordinates(uv, dFdx(uv), dFdy(uv));
    fragment.color = vec4(1);
    fragment.sky_light = fragment.openness = 1;
    fragment.block_light = 0;

    Scene scene;
    scene.materials = args.materials;
    Surface surface = evaluate_one_surface(scene, args.material, fragment);
    if (has_option(forward_masked) && surface.alpha == 0) {
        discard;
    }
    Reflector reflector = make_reflector(args.inputs.at[0], fragment, surface);
    vec3 radiance =
        light_surface(args.inputs.at[0], view, ivec2(gl_FragCoord.xy), fragment, surface, reflector);
    color = vec4(clamp(neutral(radiance), 0, 1), 1) * (has_option(forward_blended) ? surface.alpha : 1);
    color.rgb = has_option(forward_linear) ? color.rgb : linear_to_srgb(color.rgb);
}
