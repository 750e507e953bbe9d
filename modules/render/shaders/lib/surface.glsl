// What a material's surface() function is given, and what it fills in.
#ifndef TESSERA_SURFACE_GLSL
#define TESSERA_SURFACE_GLSL

#include "lib/fragment.glsl"
#include "shared/shading.h"

struct Surface {
    vec3 base_color;
    float alpha;
    float metallic;
    float roughness;
    vec3 normal;
    vec3 emissive;
    float occlusion;
};

/// The material being evaluated, so that surface functions need not pass it around.
MaterialPtr current_material;

bool has_map(uint map) {
    return has_feature(feature_maps) && (current_material.at[0].maps[map] & map_present) != 0;
}

/// White if the material has no texture there.
vec4 sample_map(uint map, Coordinates at) {
    if (!has_map(map)) {
        return vec4(1);
    }
    uint word = current_material.at[0].maps[map];
    if ((word & map_transformed) != 0) {
        mat3x2 transform = current_material.at[0].map_transforms[map];
        at = Coordinates(transform * vec3(at.uv, 1), mat2(transform) * at.dx, mat2(transform) * at.dy);
    }
    return textureGrad(nonuniformEXT(sampler2D(textures[nonuniformEXT(word & 0xFFFF)],
                                               samplers[nonuniformEXT(word >> 16 & 0xFFF)])),
                       at.uv, at.dx, at.dy);
}

vec4 sample_map(uint map, Fragment fragment) {
    bool second = has_feature(feature_maps) && (current_material.at[0].maps[map] & map_uses_uv1) != 0;
    return sample_map(map, second ? fragment.uv1 : fragment.uv0);
}

/// The normal that a tangent-space map gives, with its slopes multiplied by `scale`.
vec3 sample_normal_map(uint map, Fragment fragment, float scale) {
    if (!has_map(map)) {
        return fragment.normal;
    }
    vec3 bent = (sample_map(map, fragment).xyz * 2 - 1) * vec3(scale, scale, 1);
    return normalize_or(mat3(fragment.tangent, fragment.bitangent, fragment.normal) * bent, fragment.normal);
}

// Defines Parameters and surface(). For a user's material the compiler substitutes their code.
#include "lib/material.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer ParametersPtr {
    Parameters values;
};

Surface evaluate_surface(Scene scene, uint material, Fragment fragment) {
    current_material = MaterialPtr(uint64_t(scene.materials) + material * material_bytes);
    Surface result;
    result.base_color = vec3(1);
    result.alpha = 1;
    result.metallic = 0;
    result.roughness = 0.5;
    result.normal = fragment.normal;
    result.emissive = vec3(0);
    result.occlusion = 1;
    surface(fragment, ParametersPtr(current_material).values, result);
    return result;
}

#endif
