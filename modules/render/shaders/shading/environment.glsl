// Light from the environment. The lobes' lean towards the normal and their occlusion follow Lagarde and
// de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".

vec3 sample_environment(ShadeInputs inputs, vec3 direction, float roughness) {
    float level = environment_level(roughness);
    if (!has_option(shade_from_tables)) {
        return sample_cube(inputs.specular_cube, direction, level);
    }
    CubePoint point = find_on_cube(direction);
    int finer = clamp(floor_to_int(level), 0, int(environment_levels) - 2);
    uint side = inputs.specular_side;
    return mix(filter_light_table(inputs.light_table, side, finer, int(side) >> finer, point),
               filter_light_table(inputs.light_table, side, finer + 1, int(side) >> finer + 1, point),
               level - finer);
}

// A CPU's lane keeps its last irradiance, which serves again on a flat surface.
vec3 irradiated_normal = vec3(0);
vec3 irradiance = vec3(0);

vec3 sample_irradiance(ShadeInputs inputs, vec3 normal) {
    if (!has_option(shade_from_tables)) {
        return sample_cube(inputs.irradiance_cube, normal, 0);
    }
    if (normal != irradiated_normal) {
        irradiated_normal = normal;
        irradiance = filter_light_table(inputs.light_table, inputs.specular_side, environment_levels,
                                        int(irradiance_side), find_on_cube(normal));
    }
    return irradiance;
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

float specular_occlusion(Lobe lobe, float open) {
    return open < 1 ? saturate(pow(lobe.n_dot_v + open, exp2(-16 * square(lobe.roughness) - 1)) - 1 + open)
                    : 1;
}

/// The share of light that arrives where only `open` of it does so directly. What blocks the rest has the
/// albedo `blocker`, and two bounces off it are added. A map's `baked` occlusion describes the same blockers,
/// so only the darker of the two applies.
vec3 arriving(float open, vec3 blocker, float baked) {
    return min(open + (1 - open) * blocker * mix(blocker, vec3(1), open), baked);
}

/// Whether a reflected ray gets away, as far as the depths of the picture can tell.
float trace_reflection(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, vec3 direction) {
    const int step_count = 10;
    float phase = fract(inputs.sample_phase + 0.5 * ((pixel.x + pixel.y) & 1) / inputs.sample_count);
    vec3 start = fragment.position + fragment.normal * (2 * fragment.pixel_size);
    float open = 1;
    for (int index = 0; index < step_count; ++index) {
        float share = (index + phase + 0.25) / step_count;
        float travelled = view.occlusion_radius * square(share);
        vec3 point = start + direction * travelled;
        ivec2 there = clamp(floor_to_int(project(view, point)), ivec2(0), view.size - 1);
        float depth = uintBitsToFloat(load_depth(inputs.visibility, texel_index(view, there)));
        float buried = dot(point, view.axes[2]) - distance_at_depth(view, max(depth, 1e-30));
        // Nothing is known of what lies far behind a surface, so a blocker is taken to be about as thick as
        // it is far.
        open = buried > 2 * fragment.pixel_size && buried < travelled ? min(open, saturate(4 * share - 3))
                                                                      : open;
    }
    return open;
}

vec3 reflect_environment(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, Lobe lobe,
                         vec3 normal, float baked, float nearby) {
    vec3 direction = lobe_direction(normal, fragment.to_viewer, lobe.roughness);
    float open = above_horizon(fragment, direction);
    if (has_option(shade_ambient_occlusion)) {
        // One ray stands for a narrow lobe, and the whole hemisphere for a wide one.
        float width = saturate(2 * lobe.roughness - 0.4);
        open *=
            mix(width < 1 ? trace_reflection(inputs, view, pixel, fragment, direction) : 1, nearby, width);
    }
    // What a surface reflects nearby is most often more of itself.
    return sample_environment(inputs, direction, lobe.roughness) * lobe.albedo *
           arriving(open, min(lobe.albedo, 1), specular_occlusion(lobe, baked));
}

vec3 apply_environment(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, Reflector r,
                       float baked) {
    float nearby = has_option(shade_ambient_occlusion)
                       ? fetch(inputs.ambient_occlusion, pixel + ivec2(0, view.first_row)).r
                       : 1;
    vec3 normal = r.specular.normal;
    vec3 radiance = sample_irradiance(inputs, normal) * r.diffuse_albedo *
                        arriving(nearby, 0.4 * min(r.diffuse_albedo, 1), baked) +
                    reflect_environment(inputs, view, pixel, fragment, r.specular,
                                        r.anisotropy > 0 ? bend_normal(r) : normal, baked, nearby);
    radiance *= r.under_sheen;
    if (r.sheen_albedo > 0) { // even a smooth sheen gathers light from a wide band
        radiance += sample_environment(inputs, reflect(-r.to_viewer, normal), max(r.sheen_roughness, 0.6)) *
                    r.sheen_color * (r.sheen_albedo * min(baked, nearby));
    }
    radiance *= r.under_coat;
    if (r.clearcoat > 0) {
        radiance += reflect_environment(inputs, view, pixel, fragment, r.coat, r.coat.normal, baked, nearby) *
                    r.clearcoat;
    }
    return radiance * inputs.lighting.environment_intensity;
}
