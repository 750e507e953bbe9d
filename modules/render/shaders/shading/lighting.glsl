// The lighting model: how much light a surface sends to the viewer.

#include "shading/reflector.glsl"

#include "shading/environment.glsl"
#include "shading/shadows.glsl"

vec3 apply_light(ShadeInputs inputs, Light light, Fragment fragment, Reflector r, vec3 to_light,
                 float attenuation) {
    if (attenuation <= 0 || (dot(r.specular.normal, to_light) <= 0 && r.clearcoat == 0)) {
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
    if (!(slice >= 0 && slice < light_slice_count)) {
        return vec3(0);
    }
    uint first = inputs.light_grid.at[2 * floor_to_int(slice)];
    uint end = inputs.light_grid.at[2 * floor_to_int(slice) + 1];
    uint column = 2 * light_slice_count + tile.x * lighting.mask_words;
    uint row = 2 * light_slice_count + (divide_up(view.size.x, tile_side) + tile.y) * lighting.mask_words;

    // The subgroup walks the lights together, so that each is loaded once.
    vec3 sum = vec3(0);
    uint first_of_any = subgroupMin(first);
    uint end_of_any = subgroupMax(end);
    UNIFORM_LOOP(word, first_of_any / 32, divide_up(end_of_any, 32), 1, {
        uint mask = subgroupOr(inputs.light_grid.at[column + word] & inputs.light_grid.at[row + word]);
        mask &= word == first_of_any / 32 ? no_index << first_of_any % 32 : no_index;
        mask &= word == end_of_any / 32 ? ~(no_index << end_of_any % 32) : no_index;
        WHILE(mask != 0, {
            sum += apply_local_light(inputs,
                                     inputs.lights.at[lighting.directional_count + word * 32 + findLSB(mask)],
                                     fragment, r);
            mask &= mask - 1;
        });
    });
    return sum;
}

vec3 light_surface(ShadeInputs inputs, View view, ivec2 pixel, Fragment fragment, Surface surface,
                   Reflector r) {
    vec3 radiance = surface.emissive * r.under_coat;
    if (has_option(shade_environment)) {
        const float darkest = 0.012;
        radiance += apply_environment(inputs, view, pixel, fragment, r,
                                      saturate(surface.occlusion) * fragment.openness) *
                    max(square(fragment.sky_light), darkest);
    }
    radiance += r.diffuse_albedo * inputs.lighting.block_light *
                (square(fragment.block_light) * fragment.block_light * fragment.openness);
    // No sun reaches where daylight does not: into caves beyond the shadows' range, or to the bottom of the
    // sea.
    float outdoors = smoothstep(0, 0.9, fragment.sky_light);
    UNIFORM_LOOP(index, 0, inputs.lighting.directional_count, 1,
                 radiance += apply_light(inputs, inputs.lights.at[index], fragment, r,
                                         -inputs.lights.at[index].direction, outdoors));
    if (has_option(shade_local_lights)) {
        radiance += apply_local_lights(inputs, view, uvec2(pixel) / tile_side, fragment, r);
    }
    return radiance;
}

/// `share` of the fog's own light is added.
vec3 apply_fog(ShadeInputs inputs, Fragment fragment, vec3 radiance, float share) {
    Lighting lighting = inputs.lighting;
    if (lighting.fog_density <= 0 && lighting.fog_inverse_end <= 0) {
        return radiance;
    }
    float distance = length(fragment.position);
    float clear =
        exp(-lighting.fog_density * distance) * smoothstep(0, 1, 3 - 3 * distance * lighting.fog_inverse_end);
    vec3 fog = lighting.fog_color;
    if (has_option(shade_environment) && lighting.fog_from_environment != 0) {
        fog = sample_environment(inputs, -fragment.to_viewer, 0) * lighting.environment_intensity;
    }
    return mix(fog * share, radiance, clear);
}
