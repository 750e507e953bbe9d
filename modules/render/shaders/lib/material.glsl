// The built-in material: glTF 2.0's metallic-roughness model.

#define Parameters PbrParameters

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
}
