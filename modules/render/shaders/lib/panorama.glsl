#include "lib/kernel.glsl"

/// Reads an equirectangular image whose top row is up.
vec3 sample_panorama(uint image, vec3 direction) {
    float around = direction.xz == vec2(0) ? 0 : atan(direction.z, direction.x);
    vec2 uv = vec2(0.5 + around / (2 * pi), atan(length(direction.xz), direction.y) / pi);
    return textureLod(sampler2D(textures[image], samplers[panorama_sampler]), uv, 0).rgb;
}
