// Microfacet reflection. `alpha` is roughness squared.
#ifndef TESSERA_BRDF_GLSL
#define TESSERA_BRDF_GLSL

#include "lib/kernel.glsl"
#include "shared/shading.h"

/// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".
float ggx_distribution(float n_dot_h, float alpha) {
    return square(alpha / max(1 - square(n_dot_h) + square(n_dot_h * alpha), 1e-12)) / pi;
}

/// Height-correlated Smith masking, over 4 n.l n.v. Heitz 2014, "Understanding the Masking-Shadowing
/// Function".
float smith_visibility(float n_dot_l, float n_dot_v, float alpha) {
    float alpha2 = square(alpha);
    return 0.5 / (n_dot_l * sqrt(mix(square(n_dot_v), 1, alpha2)) +
                  n_dot_v * sqrt(mix(square(n_dot_l), 1, alpha2)));
}

/// The same two terms multiplied, for a lobe stretched along x: directions are in the lobe's own frame.
float anisotropic_lobe(vec3 to_light, vec3 to_viewer, vec3 halfway, vec2 alphas) {
    vec3 stretched = halfway / vec3(alphas, 1);
    float distribution = 1 / (pi * alphas.x * alphas.y * square(dot(stretched, stretched)));
    return distribution * 0.5 /
           (to_light.z * length(to_viewer * vec3(alphas, 1)) +
            to_viewer.z * length(to_light * vec3(alphas, 1)));
}

/// Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF", with the simpler visibility term that
/// KHR_materials_sheen allows.
float sheen_lobe(float n_dot_l, float n_dot_v, float n_dot_h, float roughness) {
    float sharpness = 1 / square(max(roughness, 0.07));
    float distribution = (2 + sharpness) * pow(max(1 - square(n_dot_h), 1e-6), sharpness / 2) / (2 * pi);
    return distribution / (4 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

/// Schlick's weight of the grazing reflectance.
float fresnel_weight(float cosine) {
    float x = saturate(1 - cosine);
    return square(square(x)) * x;
}

/// A microfacet normal around +Z, distributed as D(h) h.z.
vec3 sample_ggx(vec2 random, float alpha) {
    float cosine = sqrt((1 - random.y) / (1 + (square(alpha) - 1) * random.y));
    float sine = sqrt(saturate(1 - square(cosine)));
    return vec3(sine * cos(2 * pi * random.x), sine * sin(2 * pi * random.x), cosine);
}

/// One of `count` evenly spread points in the unit square (a Fibonacci lattice).
vec2 lattice_point(uint index, uint count) {
    return vec2(fract(index * 0.61803398875), (index + 0.5) / count);
}

/// The environment's levels are spaced more closely for smooth surfaces, whose blur changes fastest.
float environment_level(float roughness) {
    return (environment_levels - 1) * roughness * (2 - roughness);
}

float level_roughness(float level) {
    return 1 - sqrt(saturate(1 - level / (environment_levels - 1)));
}

#endif
