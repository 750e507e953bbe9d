// Light that comes through a surface.

/// Returns the exposed radiance that is looked up in the opaque picture, because the surface shifts or blurs
/// what is behind it. `through` is the share that instead passes straight, and so also through other layers.
vec3 transmit(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, Surface surface, Reflector r,
              out vec3 through) {
    vec3 normal = faceforward(surface.normal, -r.to_viewer, surface.normal);
    vec3 direction =
        surface.thickness > 0 ? refract(-r.to_viewer, normal, surface.inverse_ior) : -r.to_viewer;
    vec3 tint = r.transmitted * exp(-surface.absorption * surface.thickness);
    vec2 exit = project(view, fragment.position + direction * surface.thickness);

    // A microfacet deflects light by its slope times the contrast in index, and the blur grows with the gap
    // to what lies behind.
    float roughness = r.specular.roughness * sqrt(saturate(3 * (1 - surface.inverse_ior)));
    float behind_depth = uintBitsToFloat(load_depth(inputs.visibility, texel_index(view, pixel)));
    float reach = 0.5 * view.size.y * fragment.pixel_size;
    float gap = behind_depth > 0 ? distance_at_depth(view, behind_depth) - fragment.distance : reach;
    float blur = 2 * square(roughness) * clamp(gap, 0.1 * reach, 0.4 * reach) / fragment.pixel_size;

    float disturbed = saturate(blur + max(distance(exit, pixel + 0.5) - 0.1, 0));
    through = tint * (1 - disturbed);
    if (disturbed == 0) {
        return vec3(0);
    }
    // Four taps of a finer mip hide the blocks that one of a coarse mip would show.
    float level = log2(max(blur, 1));
    vec4 behind = vec4(0);
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * mat2(1, 0.4, -0.4, 1) * blur;
        behind += textureLod(sampler2D(textures[inputs.opaque_color], samplers[linear_sampler]),
                             (exit + offset) / view.size, level) /
                  4;
    }
    if (has_option(shade_environment) && behind.a < 1) {
        float intensity = inputs.lighting.environment_intensity * inputs.lighting.exposure;
        behind.rgb += sample_environment(inputs, direction, roughness) * intensity * (1 - behind.a);
    }
    return behind.rgb * tint * disturbed;
}
