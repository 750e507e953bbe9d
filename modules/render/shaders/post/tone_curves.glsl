// From scene radiance to linear display colour, before clamping.

/// Khronos PBR Neutral, from its specification.
vec3 neutral(vec3 color) {
    const float f90 = 0.04;
    const float knee = 0.8 - f90;
    const float desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2 * f90 ? darkest - square(darkest) / (4 * f90) : f90;
    float peak = max_of(color);
    [[dont_flatten]] if (peak > knee) {
        float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
        color = mix(vec3(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
    }
    return color;
}

/// Stephen Hill's fit of the ACES reference and output transforms.
vec3 aces(vec3 color) {
    const mat3 to_working =
        mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 to_display =
        mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = to_working * (color / 0.6);
    return to_display * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081));
}

vec3 apply_curve(uint curve, vec3 color) {
    return clamp(curve == tone_neutral ? neutral(color) : (curve == tone_aces ? aces(color) : color), 0, 1);
}

/// Clamps, and encodes as sRGB to within 0.01 of an 8-bit step. A polynomial in the fourth root takes a CPU a
/// third of the time of the power.
vec3 encode_for_display(vec3 linear) {
    linear = clamp(linear, 0, 1);
    vec3 half_power = sqrt(linear);
    vec3 root = sqrt(half_power);
    vec3 curve = (0.1961277 - 0.3355137 * half_power) * root +
                 (1.1226978 * half_power + (0.0813326 * linear - 0.0646102));
    return mix(curve, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}
