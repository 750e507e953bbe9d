// A thin film's reflectance: Airy's sum of all its inner reflections, at a dozen wavelengths.

/// A lobe of Wyman, Sloan and Shirley 2013, "Simple Analytic Approximations to the CIE XYZ Color Matching
/// Functions".
float matching_lobe(float nanometres, float peak, float width_below, float width_above) {
    return exp(-0.5 * square((nanometres - peak) / (nanometres < peak ? width_below : width_above)));
}

vec3 wavelength_to_rgb(float nm) {
    const mat3 xyz_to_rgb = mat3(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    return xyz_to_rgb *
           vec3(1.056 * matching_lobe(nm, 599.8, 37.9, 31.0) + 0.362 * matching_lobe(nm, 442.0, 16.0, 26.7) -
                    0.065 * matching_lobe(nm, 501.1, 20.4, 26.2),
                0.821 * matching_lobe(nm, 568.8, 46.9, 40.5) + 0.286 * matching_lobe(nm, 530.9, 16.3, 31.1),
                1.217 * matching_lobe(nm, 437.0, 11.8, 36.0) + 0.681 * matching_lobe(nm, 459.0, 26.0, 13.8));
}

/// Of a film over a base that reflects `base_f0` head-on in air.
vec3 film_reflectance(float cosine, float film_ior, float nanometres, vec3 base_f0) {
    film_ior = mix(1, film_ior, saturate(nanometres)); // a film of no thickness is no film
    float inner_cosine = sqrt(saturate(1 - (1 - square(cosine)) / square(film_ior)));
    vec3 root = sqrt(min(base_f0, 0.9999));
    vec3 base_ior = (1 + root) / (1 - root);
    vec3 contrast = (base_ior - film_ior) / (base_ior + film_ior);
    float outer =
        mix(square((film_ior - 1) / (film_ior + 1)), 1, fresnel_weight(cosine) * saturate(nanometres));
    vec3 inner = mix(contrast * contrast, vec3(1), fresnel_weight(inner_cosine));
    // Reflecting off a denser medium turns the phase by half a wave.
    vec3 cross_term = 2 * sqrt(outer * inner) * sign(contrast);
    float path = 2 * film_ior * nanometres * inner_cosine;

    vec3 sum = vec3(0);
    vec3 white = vec3(0);
    [[unroll]] for (int index = 0; index < 12; ++index) {
        float wavelength = 415 + 22.5 * index;
        vec3 interference = cross_term * cos(2 * pi * path / wavelength);
        sum += wavelength_to_rgb(wavelength) * (outer + inner + interference) /
               max(1 + outer * inner + interference, 1e-6);
        white += wavelength_to_rgb(wavelength);
    }
    return clamp(sum / white, 0, 1);
}
