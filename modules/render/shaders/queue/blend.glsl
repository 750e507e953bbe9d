// The separable blend modes of W3C's Compositing and Blending Level 1.

vec3 screen(vec3 below, vec3 above) {
    return below + above - below * above;
}

vec3 hard_light(vec3 below, vec3 above) {
    return mix(screen(below, 2 * above - 1), 2 * below * above, lessThanEqual(above, vec3(0.5)));
}

vec3 soft_light(vec3 below, vec3 above) {
    vec3 lifted = mix(sqrt(below), ((16 * below - 12) * below + 4) * below, lessThanEqual(below, vec3(0.25)));
    return below +
           (2 * above - 1) * mix(lifted - below, below * (1 - below), lessThanEqual(above, vec3(0.5)));
}

vec3 mix_colors(uint mode, vec3 below, vec3 above) {
    const float tiny = 1e-6;
    vec3 color = below + above - 2 * below * above; // exclusion
    color = mode == blend_multiply ? below * above : color;
    color = mode == blend_screen ? screen(below, above) : color;
    color = mode == blend_darken ? min(below, above) : color;
    color = mode == blend_lighten ? max(below, above) : color;
    color = mode == blend_overlay ? hard_light(above, below) : color;
    color = mode == blend_hard_light ? hard_light(below, above) : color;
    color = mode == blend_soft_light ? soft_light(below, above) : color;
    color = mode == blend_color_dodge ? min(below / max(1 - above, tiny), 1) : color;
    color = mode == blend_color_burn ? 1 - min((1 - below) / max(above, tiny), 1) : color;
    return mode == blend_difference ? abs(below - above) : color;
}

/// Takes and gives premultiplied colours.
vec4 blend(uint mode, vec4 below, vec4 above) {
    if (mode <= blend_additive) {
        return min(above + below * (mode == blend_additive ? 1 : 1 - above.a), 1);
    }
    vec3 mixed = mix_colors(mode, min(unpremultiply(below).rgb, 1), unpremultiply(above).rgb);
    return above * (1 - below.a) + below * (1 - above.a) + vec4(mixed, 1) * (above.a * below.a);
}
