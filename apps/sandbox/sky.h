// The sky's colours, for both the C++ that lights the world with them and the shader that draws them.
#ifndef TESSERA_SANDBOX_SKY_H
#define TESSERA_SANDBOX_SKY_H

struct SkyColors {
    vec3 to_sun;
    vec3 zenith;
    vec3 horizon;
    vec3 glow; ///< around the sun
};

struct SkyArguments {
    SkyColors colors;
    vec3 top_left; ///< the ray through the first pixel's centre
    vec3 step_x;
    vec3 step_y;
    vec3 cloud_color;
    vec2 cloud_offset;
    float night;
    float cloud_height; ///< above the camera
    float exposure;
    uint color;
};

SHARED_FUNCTION vec3 sky_radiance(SkyColors sky, vec3 direction) {
    float low = 1.0F - clamp(direction.y, 0.0F, 1.0F);
    float haze = low * low * low * low;
    float sunward = 0.5F + 0.5F * dot(direction, sky.to_sun);
    float wide = sunward * sunward * sunward * sunward;
    float narrow = wide * wide * wide * wide;
    return mix(sky.zenith, sky.horizon, haze * (0.45F + 0.55F * haze)) +
           sky.glow * (wide * haze * haze + 0.3F * narrow * narrow * narrow);
}

#endif
