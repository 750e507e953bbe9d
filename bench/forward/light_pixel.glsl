// A pixel's finished colour, by the engine's own materials and lighting.

#include "shading/lighting.glsl"

#include "lib/color.glsl"
#include "post/tone_curves.glsl"

#define VARYING in
#include "stages.glsl"

Fragment interpolated_fragment(View view) {
    Fragment fragment;
    fragment.position = position;
    fragment.distance = dot(position, view.axes[2]);
    fragment.to_viewer = -normalize(position);
    fragment.normal = normalize(gl_FrontFacing ? normal : -normal);
    fragment.uv0 = fragment.uv1 = Coordinates(uv, dFdx(uv), dFdy(uv));
    fragment.color = vec4(1);
    fragment.sky_light = fragment.openness = 1;
    fragment.block_light = 0;
    fragment.local_position = fragment.tangent = fragment.bitangent = vec3(0);
    if (has_option(forward_tangents)) {
        fragment.tangent = normalize(tangent.xyz);
        fragment.bitangent = cross(fragment.normal, fragment.tangent) * tangent.w;
    }
    if (has_option(forward_quads)) {
        Facet facet;
        facet.quad = PackedQuad(quad.x, quad.y);
        facet.light_samples = uint64_t(args.mesh.positions) + 4 * quad.z;
        facet.repeats = quad.w;
        finish_quad(fragment, facet);
    }
    return fragment;
}

vec4 light_pixel() {
    View view = args.view.at[0];
    ShadeInputs inputs = args.inputs.at[0];
    Fragment fragment = interpolated_fragment(view);
    Scene scene;
    scene.materials = args.materials;
    Surface surface = evaluate_one_surface(scene, args.material, fragment);
    if (has_option(forward_masked) && surface.alpha == 0) {
        discard;
    }
    ivec2 pixel = ivec2(gl_FragCoord.xy) - ivec2(0, view.first_row);
    vec3 radiance =
        light_surface(inputs, view, pixel, fragment, surface, make_reflector(inputs, fragment, surface));
    float alpha = has_option(forward_blended) ? surface.alpha : 1;
    if (has_option(forward_quads)) {
        radiance = apply_fog(inputs, fragment, radiance, 1);
        float facing = max(dot(fragment.normal, fragment.to_viewer), 1e-3);
        alpha = has_option(forward_blended) ? 1 - pow(max(1 - alpha, 1e-6), inversesqrt(facing)) : 1;
    }
    vec3 color = clamp(neutral(radiance), 0, 1) * alpha;
    return vec4(has_option(forward_linear) ? color : linear_to_srgb(color), alpha);
}
