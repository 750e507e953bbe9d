// Light from the environment. The lobes' lean towards the normal and their occlusion follow Lagarde and
// de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".

vec3 sample_environment(ShadeInputs inputs, vec3 direction, float roughness) {
    return sample_cube(inputs.specular_cube, direction, environment_level(roughness));
}

/// Where most of a lobe's light comes from.
vec3 lobe_direction(vec3 normal, vec3 to_viewer, float roughness) {
    float alpha = square(roughness);
    return mix(normal, reflect(-to_viewer, normal), (1 - alpha) * (sqrt(1 - alpha) + alpha));
}

/// A stretched lobe reflects as a cylinder along its narrow axis would.
vec3 bend_normal(Reflector r) {
    vec3 axis = r.anisotropy_frame[1];
    vec3 cylinder = normalize_or(r.to_viewer - axis * dot(axis, r.to_viewer), r.specular.normal);
    return normalize(
        mix(cylinder, r.specular.normal, square(square(1 - r.anisotropy * (1 - r.specular.roughness)))));
}

/// Normal maps can turn a reflection into the surface itself, where no light comes from.
float above_horizon(Fragment fragment, vec3 direction) {
    return square(saturate(1 + 1.5 * dot(direction, fragment.normal) *
                                   sign(dot(fragment.to_viewer, fragment.normal) + 0.5)));
}

vec3 reflect_environment(ShadeInputs inputs, Fragment fragment, Lobe lobe, vec3 normal, float occlusion) {
    vec3 direction = lobe_direction(normal, fragment.to_viewer, lobe.roughness);
    float open = above_horizon(fragment, direction);
    if (occlusion < 1) {
        open *=
            saturate(pow(lobe.n_dot_v + occlusion, exp2(-16 * square(lobe.roughness) - 1)) - 1 + occlusion);
    }
    return sample_environment(inputs, direction, lobe.roughness) * lobe.albedo * open;
}

vec3 apply_environment(ShadeInputs inputs, Fragment fragment, Reflector r, float occlusion) {
    vec3 normal = r.specular.normal;
    vec3 radiance = sample_cube(inputs.irradiance_cube, normal, 0) * r.diffuse_albedo * occlusion +
                    reflect_environment(inputs, fragment, r.specular,
                                        r.anisotropy > 0 ? bend_normal(r) : normal, occlusion);
    radiance *= r.under_sheen;
    if (r.sheen_albedo > 0) { // even a smooth sheen gathers light from a wide band
        radiance += sample_environment(inputs, reflect(-r.to_viewer, normal), max(r.sheen_roughness, 0.6)) *
                    r.sheen_color * (r.sheen_albedo * occlusion);
    }
    radiance *= r.under_coat;
    if (r.clearcoat > 0) {
        radiance += reflect_environment(inputs, fragment, r.coat, r.coat.normal, occlusion) * r.clearcoat;
    }
    return radiance * inputs.lighting.environment_intensity;
}
