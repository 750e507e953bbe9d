// What a material's surface() function is given, and what it fills in.
#ifndef TESSERA_SURFACE_GLSL
#define TESSERA_SURFACE_GLSL

#include "lib/fragment.glsl"
#include "shared/shading.h"

/// The members mean what they do in glTF 2.0 and its material extensions.
struct Surface {
    vec3 base_color;
    float alpha;
    float metallic;
    float roughness;
    vec3 normal;
    vec3 emissive;
    float occlusion;

    vec3 reflectance; ///< of the non-metal part, head-on
    float specular;   ///< scales that part's reflection
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float transmission;
    float inverse_ior;
    float thickness; ///< metres
    vec3 absorption; ///< per metre
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness; ///< nanometres
    float anisotropy;
    vec3 anisotropy_direction;
};

Surface default_surface(Fragment fragment) {
    Surface result;
    result.base_color = vec3(1);
    result.alpha = 1;
    result.metallic = 0;
    result.roughness = 0.5;
    result.normal = fragment.normal;
    result.emissive = vec3(0);
    result.occlusion = 1;
    result.reflectance = vec3(0.04);
    result.specular = 1;
    result.clearcoat = 0;
    result.clearcoat_roughness = 0;
    result.clearcoat_normal = fragment.normal;
    result.sheen_color = vec3(0);
    result.sheen_roughness = 0;
    result.transmission = 0;
    result.inverse_ior = 1 / 1.5;
    result.thickness = 0;
    result.absorption = vec3(0);
    result.iridescence = 0;
    result.iridescence_ior = 1.3;
    result.iridescence_thickness = 400;
    result.anisotropy = 0;
    result.anisotropy_direction = fragment.tangent;
    return result;
}

/// The material being evaluated, so that surface functions need not pass it around.
MaterialPtr current_material;

bool has_map(uint map) {
    return has_feature(feature_maps) && (current_material.at[0].maps[map] & map_present) != 0;
}

/// Anisotropic filtering for a CPU, where every tap counts: lavapipe's own takes two trilinear taps at the
/// least. This takes one until a pixel's footprint is clearly long, and blends two mips only where they meet.
vec4 sample_sparingly(uint map, uint word, Coordinates at) {
    vec2 size = current_material.at[0].map_sizes[map];
    vec2 squares = vec2(dot(at.dx * size, at.dx * size), dot(at.dy * size, at.dy * size));
    float longer = max(squares.x, squares.y);
    float most_taps = (word & map_anisotropic) != 0 ? current_material.at[0].anisotropy : 1;
    float taps = clamp(floor(sqrt(longer / max(min(squares.x, squares.y), 1)) + 0.3), 1, most_taps);
    // Half the exponent of a float is a fair log2 of its root.
    float level = float(floatBitsToInt(longer / square(taps)) - floatBitsToInt(1.0)) * (0.5 / (1 << 23));
    level = floor(level) + saturate(3 * fract(level) - 1.25);

    vec2 step = (squares.x > squares.y ? at.dx : at.dy) / taps;
    vec2 uv = at.uv - step * (taps - 1) / 2;
    vec4 sum = vec4(0);
    float tap = 0;
    do {
        sum += textureLod(sampler2D(textures[word & 0xFFFF], samplers[word >> 16 & 0xFFF]), uv + step * tap,
                          level);
    } while (++tap < taps);
    return sum * (1 / taps);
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
    if (on_cpu) {
        return sample_sparingly(map, word, at);
    }
    uint image = word & 0xFFFF;
    uint filtering = word >> 16 & 0xFFF;
    return textureGrad(
        nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[nonuniformEXT(filtering)])), at.uv,
        at.dx, at.dy);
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

/// The result's alpha has had the material's alpha mode applied.
Surface evaluate_one_surface(Scene scene, uint material, Fragment fragment) {
    current_material = MaterialPtr(uint64_t(scene.materials) + material * material_bytes);
    Surface result = default_surface(fragment);
    surface(fragment, ParametersPtr(current_material).values, result);

    uint flags = current_material.at[0].flags;
    float unmasked =
        (flags & material_masked) != 0 && result.alpha < current_material.at[0].alpha_cutoff ? 0 : 1;
    result.alpha = (flags & material_blended) != 0 ? saturate(result.alpha) : unmasked;
    return result;
}

Surface evaluate_surface(Scene scene, uint material, Fragment fragment) {
    Surface result;
    COHERENTLY(same_material, material, result = evaluate_one_surface(scene, same_material, fragment));
    return result;
}

#endif
