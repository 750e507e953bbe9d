// The built-in material: glTF 2.0's metallic-roughness model, and its extensions.

#define Parameters PbrParameters

void set_reflectance(Fragment fragment, Parameters parameters, inout Surface result) {
    result.inverse_ior = parameters.ior == 0 ? 0 : 1 / parameters.ior;
    vec3 tint = parameters.specular_color * sample_map(specular_color_map, fragment).rgb;
    result.reflectance = min(square((1 - result.inverse_ior) / (1 + result.inverse_ior)) * tint, 1);
    result.specular = parameters.specular * sample_map(specular_map, fragment).a;
    if (parameters.specular_glossiness != 0) {
        vec4 texel = sample_map(specular_glossiness_map, fragment);
        result.reflectance = parameters.specular_color * texel.rgb;
        result.roughness = 1 - parameters.glossiness * texel.a;
        result.metallic = 0;
    }
}

void set_layers(Fragment fragment, Parameters parameters, inout Surface result) {
    if (has_feature(feature_clearcoat)) {
        result.clearcoat = parameters.clearcoat * sample_map(clearcoat_map, fragment).r;
        result.clearcoat_roughness =
            parameters.clearcoat_roughness * sample_map(clearcoat_roughness_map, fragment).g;
        result.clearcoat_normal =
            sample_normal_map(clearcoat_normal_map, fragment, parameters.clearcoat_normal_scale);
    }
    if (has_feature(feature_sheen)) {
        result.sheen_color = parameters.sheen_color * sample_map(sheen_color_map, fragment).rgb;
        result.sheen_roughness = parameters.sheen_roughness * sample_map(sheen_roughness_map, fragment).a;
    }
    if (has_feature(feature_iridescence)) {
        result.iridescence = parameters.iridescence * sample_map(iridescence_map, fragment).r;
        result.iridescence_ior = parameters.iridescence_ior;
        result.iridescence_thickness =
            mix(parameters.iridescence_thickness_min, parameters.iridescence_thickness_max,
                sample_map(iridescence_thickness_map, fragment).g);
    }
}

void set_anisotropy(Fragment fragment, Parameters parameters, inout Surface result) {
    vec3 texel = has_map(anisotropy_map) ? sample_map(anisotropy_map, fragment).rgb : vec3(1, 0.5, 1);
    vec2 turn = vec2(cos(parameters.anisotropy_rotation), sin(parameters.anisotropy_rotation));
    vec2 direction = mat2(turn, -turn.y, turn.x) * (texel.rg * 2 - 1);
    result.anisotropy = parameters.anisotropy * texel.b;
    result.anisotropy_direction = fragment.tangent * direction.x + fragment.bitangent * direction.y;
}

void surface(Fragment fragment, Parameters parameters, inout Surface result) {
    vec4 base_color = parameters.base_color * fragment.color * sample_map(base_color_map, fragment);
    vec4 metallic_roughness = sample_map(metallic_roughness_map, fragment);
    result.base_color = base_color.rgb;
    result.alpha = base_color.a;
    result.metallic = parameters.metallic * metallic_roughness.b;
    result.roughness = parameters.roughness * metallic_roughness.g;
    result.normal = sample_normal_map(normal_map, fragment, parameters.normal_scale);
    result.occlusion = mix(1, sample_map(occlusion_map, fragment).r, parameters.occlusion_strength);
    result.emissive = parameters.emissive * sample_map(emissive_map, fragment).rgb;

    if (has_feature(feature_reflectance)) {
        set_reflectance(fragment, parameters, result);
    }
    set_layers(fragment, parameters, result);
    if (has_feature(feature_anisotropy)) {
        set_anisotropy(fragment, parameters, result);
    }
    if (has_feature(feature_transmission)) {
        result.transmission = parameters.transmission * sample_map(transmission_map, fragment).r;
        result.thickness = parameters.thickness * sample_map(thickness_map, fragment).g * fragment.scale;
        result.absorption = -log(max(parameters.attenuation_color, 1e-6)) / parameters.attenuation_distance;
    }
}
