// Looking up shadow maps.

/// Weights three texels by a quadratic B-spline, for a point `offset` from the middle one's centre.
vec3 spline_weights(float offset) {
    return vec3(0.5 * square(0.5 - offset), 0.75 - square(offset), 0.5 * square(0.5 + offset));
}

/// The share of a light that reaches a fragment. The first of the light's views that holds the point is
/// used, which serves cascades, cube faces and single maps alike.
float light_visibility(ShadeInputs inputs, Light light, Fragment fragment, vec3 to_light) {
    float sine = sqrt(saturate(1 - square(dot(fragment.normal, to_light))));
    uint texel = no_index;
    int pitch = 0;
    vec3 point = vec3(0);
    if (light.shadow_view_count == 0) {
        return 1;
    }
    uint index = 0;
    do { // see WHILE
        View view = inputs.shadow_views.at[light.first_shadow_view + index];
        vec3 position = fragment.position + view.viewer;
        float texel_size = perspective_scale(view, dot(position, view.axes[2])) / view.focal.x;
        // Clears the surface's own slope under the filter, and what LOD may have moved in either view.
        position += fragment.normal * (texel_size * (0.8 + 1.7 * sine) + 0.5 * fragment.pixel_size) +
                    to_light * 0.5 * texel_size;
        vec4 clip = view.clip_from_relative * vec4(position, 1);
        vec3 projected = clip.xyz * (1 / clip.w) - vec3(view.first_pixel, 0);
        if (texel == no_index && clip.w > 0 && all(greaterThanEqual(projected.xy, vec2(1))) &&
            all(lessThan(projected.xy, view.size - 1))) {
            texel = texel_index(view, floor_to_int(projected.xy));
            pitch = view.size.x;
            point = projected;
        }
    } while (++index < light.shadow_view_count && subgroupAny(texel == no_index));
    if (texel == no_index) {
        return 1;
    }

    vec3 across = spline_weights(fract(point.x) - 0.5);
    vec3 down = spline_weights(fract(point.y) - 0.5);
    float depth = max(point.z, 0);
    float lit = 0;
    [[unroll]] for (int y = 0; y < 3; ++y) {
        vec3 occluders =
            vec3Ptr(uint64_t(inputs.shadow_depths) + uint64_t(texel + (y - 1) * pitch - 1) * 4).at[0];
        lit += down[y] * dot(across, step(occluders, vec3(depth)));
    }
    return lit;
}
