#version 460
// Temporal anti-aliasing, after Karis 2014, "High Quality Temporal Supersampling".

#include "lib/each_pixel.glsl"

layout(push_constant, scalar) uniform Push {
    TemporalArguments args;
};

/// Blending colours compressed towards this stops one very bright sample from taking over its pixel.
const float ceiling = 16;

vec4 compress(vec4 color) {
    return color / (1 + max_of(color.rgb) / ceiling);
}

vec4 expand(vec4 color) {
    vec4 expanded = color / max(1 - max_of(color.rgb) / ceiling, ceiling / max_half);
    return vec4(expanded.rgb, min(expanded.a, 1));
}

/// Catmull-Rom from five bilinear taps. A plain bilinear one would blur a little more with every frame.
vec4 sample_history(vec2 position) {
    vec2 texel = floor(position - 0.5) + 0.5;
    vec2 t = position - texel;
    vec2 before = -0.5 * t * (1 - t) * (1 - t);
    vec2 after = -0.5 * t * t * (1 - t);
    vec2 middle = 1 - before - after;
    vec2 center = texel + t * (0.5 + t * (2 - 1.5 * t)) / middle;
    vec4 weights = vec4(before * middle.yx, after * middle.yx);
    vec4 sum = sample_linear(args.history, center / args.size) * middle.x * middle.y +
               sample_linear(args.history, vec2(texel.x - 1, center.y) / args.size) * weights.x +
               sample_linear(args.history, vec2(center.x, texel.y - 1) / args.size) * weights.y +
               sample_linear(args.history, vec2(texel.x + 2, center.y) / args.size) * weights.z +
               sample_linear(args.history, vec2(center.x, texel.y + 2) / args.size) * weights.w;
    return max(sum / (middle.x * middle.y + dot(weights, vec4(1))), 0);
}

vec4 resolve(ivec2 pixel) {
    vec4 low = vec4(ceiling);
    vec4 high = vec4(0);
    vec3 motion = vec3(0, 0, -1); // that of the nearest neighbour, so that an edge moves with its object
    [[unroll]] for (int index = 0; index < 9; ++index) {
        ivec2 neighbour = clamp(pixel + ivec2(index % 3, index / 3) - 1, ivec2(0), args.size - 1);
        vec4 color = compress(fetch(args.color, neighbour));
        low = min(low, color);
        high = max(high, color);
        if (index % 2 == 0) {
            vec3 candidate = fetch(args.motion, neighbour).xyz;
            motion = candidate.z > motion.z ? candidate : motion;
        }
    }
    vec2 previous = pixel + 0.5 + motion.xy;
    if (!all(greaterThanEqual(previous, vec2(0))) || !all(lessThanEqual(previous, args.size))) {
        return sample_linear(args.color, (pixel + 0.5 + args.jitter) / args.size);
    }
    vec4 history = clamp(compress(sample_history(previous)), low, high);
    float blend = max(args.blend, 0.2 * saturate(length(motion.xy) / 4));
    return expand(mix(history, compress(fetch(args.color, pixel)), blend));
}

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        imageStore(images[args.target], pixel, args.blend < 1 ? resolve(pixel) : fetch(args.color, pixel));
    }
}
