// The lighting model: how much light a surface sends to the viewer.

#include "lib/brdf.glsl"
#include "lib/surface.glsl"
#include "shading/shadows.glsl"

/// What all lights share at one point.
struct Reflector {
    vec3 normal;
    vec3 to_viewer;
    float n_dot_v;
    float roughness;
    vec3 f0;
    vec3 scattering;      ///< multiplies single scattering to make up for light that bounces more than once
    vec3 specular_albedo; ///< with that included
    vec3 diffuse_albedo;
};

Reflector make_reflector(ShadeInputs inputs, Fragment fragment, Surface surface) {
    Reflector r;
    r.normal = surface.normal;
    r.to_viewer = fragment.to_viewer;
    r.n_dot_v = clamp(abs(dot(r.normal, r.to_viewer)), 1e-4, 1);
    r.roughness = saturate(surface.roughness);
    float metallic = saturate(surface.metallic);
    const float dielectric_f0 = 0.04;
    r.f0 = mix(vec3(dielectric_f0), surface.base_color, metallic);

    // Karis 2013's split sum, with Turquin 2019's "Practical multiple scattering compensation".
    vec2 table_uv = (vec2(sqrt(r.n_dot_v), r.roughness) * (brdf_table_side - 1) + 0.5) / brdf_table_side;
    vec2 sums = sample_linear(inputs.brdf_table, table_uv).rg;
    float lost = 1 / (sums.x + sums.y) - 1;
    r.scattering = 1 + r.f0 * lost;
    r.specular_albedo = (r.f0 * sums.x + sums.y) * r.scattering;
    float coat_albedo = (dielectric_f0 * sums.x + sums.y) * (1 + dielectric_f0 * lost);
    r.diffuse_albedo = surface.base_color * ((1 - metallic) * (1 - coat_albedo));
    return r;
}

/// Radiance towards the viewer for each unit of irradiance from `to_light`, facing it.
vec3 reflect_light(Reflector r, vec3 to_light) {
    float n_dot_l = saturate(dot(r.normal, to_light));
    vec3 halfway = normalize_or(to_light + r.to_viewer, r.normal);
    float alpha = max(square(r.roughness), 0.002); // a perfect mirror would show no highlight at all
    vec3 fresnel = mix(r.f0, vec3(1), fresnel_weight(dot(halfway, r.to_viewer)));
    float lobe = ggx_distribution(saturate(dot(r.normal, halfway)), alpha) *
                 smith_visibility(n_dot_l, r.n_dot_v, alpha);
    return (r.diffuse_albedo / pi + fresnel * r.scattering * lobe) * n_dot_l;
}

vec3 apply_light(ShadeInputs inputs, Light light, Fragment fragment, Reflector r, vec3 to_light,
                 float attenuation) {
    if (attenuation <= 0 || dot(r.normal, to_light) <= 0) {
        return vec3(0);
    }
    if (has_option(shade_shadows)) {
        attenuation *= light_visibility(inputs, light, fragment, to_light);
    }
    return light.intensity * attenuation * reflect_light(r, to_light);
}

/// Falls off as KHR_lights_punctual recommends.
vec3 apply_local_light(ShadeInputs inputs, Light light, Fragment fragment, Reflector r) {
    vec3 offset = light.position - fragment.position;
    float distance_squared = max(dot(offset, offset), 1e-8);
    vec3 to_light = offset * inversesqrt(distance_squared);
    float window = saturate(1 - square(distance_squared * light.inverse_range_squared));
    float cone = saturate(-dot(light.direction, to_light) * light.cone_scale + light.cone_offset);
    return apply_light(inputs, light, fragment, r, to_light, window * square(cone) / distance_squared);
}

/// Visits the lights whose depth slices, tile columns and tile rows all hold the fragment.
vec3 apply_local_lights(ShadeInputs inputs, View view, uvec2 tile, Fragment fragment, Reflector r) {
    Lighting lighting = inputs.lighting;
    float slice = (fragment.distance - lighting.slice_start) * lighting.slice_scale;
    if (slice < 0 || slice >= light_slice_count) {
        return vec3(0);
    }
    uint first = inputs.light_grid.at[2 * uint(slice)];
    uint end = inputs.light_grid.at[2 * uint(slice) + 1];
    uint column = 2 * light_slice_count + tile.x * lighting.mask_words;
    uint row = 2 * light_slice_count + (divide_up(view.size.x, tile_side) + tile.y) * lighting.mask_words;

    // The subgroup walks the lights together, so that each is loaded once.
    vec3 sum = vec3(0);
    uint first_of_any = subgroupMin(first);
    uint end_of_any = subgroupMax(end);
    for (uint word = first_of_any / 32; word * 32 < end_of_any; ++word) {
        uint mask = subgroupOr(inputs.light_grid.at[column + word] & inputs.light_grid.at[row + word]);
        mask &= word == first_of_any / 32 ? no_index << first_of_any % 32 : no_index;
        mask &= word == end_of_any / 32 ? ~(no_index << end_of_any % 32) : no_index;
        for (; mask != 0; mask &= mask - 1) {
            sum += apply_local_light(inputs,
                                     inputs.lights.at[lighting.directional_count + word * 32 + findLSB(mask)],
                                     fragment, r);
        }
    }
    return sum;
}

vec3 apply_environment(ShadeInputs inputs, Reflector r, float occlusion) {
    // Both the lobe's lean towards the normal and the specular occlusion follow Lagarde and de Rousiers 2014,
    // "Moving Frostbite to Physically Based Rendering".
    float alpha = square(r.roughness);
    vec3 lobe = mix(r.normal, reflect(-r.to_viewer, r.normal), (1 - alpha) * (sqrt(1 - alpha) + alpha));
    float specular_occlusion =
        occlusion < 1 ? saturate(pow(r.n_dot_v + occlusion, exp2(-16 * alpha - 1)) - 1 + occlusion) : 1;
    vec3 specular =
        sample_cube(inputs.specular_cube, lobe, environment_level(r.roughness)) * r.specular_albedo;
    vec3 diffuse = sample_cube(inputs.irradiance_cube, r.normal, 0) * r.diffuse_albedo;
    return (specular * specular_occlusion + diffuse * occlusion) * inputs.lighting.environment_intensity;
}

vec3 light_surface(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, Surface surface) {
    Reflector r = make_reflector(inputs, fragment, surface);
    vec3 radiance = surface.emissive;
    if (has_option(shade_environment)) {
        float nearby = has_option(shade_ambient_occlusion) ? fetch(inputs.ambient_occlusion, pixel).r : 1;
        radiance += apply_environment(inputs, r, max(min(surface.occlusion, nearby), 0));
    }
    UNIFORM_LOOP(index, 0, inputs.lighting.directional_count, 1,
                 radiance += apply_light(inputs, inputs.lights.at[index], fragment, r,
                                         -inputs.lights.at[index].direction, 1));
    if (has_option(shade_local_lights)) {
        radiance += apply_local_lights(inputs, view, uvec2(pixel) / tile_side, fragment, r);
    }
    return radiance;
}
