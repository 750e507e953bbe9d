#version 460
// Integrates the specular lobe's albedo as f0 * red + f90 * green, and the sheen's as blue. Columns are
// sqrt(n.v) and rows roughness, both from 0 to 1 between the outer texels' centres.

#include "lib/brdf.glsl"
#include "lib/each_pixel.glsl"
#include "lib/light_table.glsl"

layout(push_constant, scalar) uniform Push {
    FilterArguments args;
};

vec2 integrate(float n_dot_v, float alpha) {
    vec3 to_viewer = vec3(sqrt(1 - square(n_dot_v)), 0, n_dot_v);
    vec2 sums = vec2(0);
    for (uint index = 0; index < args.sample_count; ++index) {
        vec3 halfway = sample_ggx(lattice_point(index, args.sample_count), alpha);
        float v_dot_h = dot(to_viewer, halfway);
        float n_dot_l = 2 * v_dot_h * halfway.z - n_dot_v;
        if (n_dot_l > 0) {
            float weight = 4 * smith_visibility(n_dot_l, n_dot_v, alpha) * n_dot_l * v_dot_h / halfway.z;
            sums += weight * vec2(1 - fresnel_weight(v_dot_h), fresnel_weight(v_dot_h));
        }
    }
    return sums / args.sample_count;
}

float integrate_sheen(float n_dot_v, float roughness) {
    vec3 to_viewer = vec3(sqrt(1 - square(n_dot_v)), 0, n_dot_v);
    float sum = 0;
    for (uint index = 0; index < args.sample_count; ++index) {
        vec2 point = lattice_point(index, args.sample_count); // uniform over the hemisphere
        vec3 to_light =
            vec3(sqrt(1 - square(point.y)) * vec2(cos(2 * pi * point.x), sin(2 * pi * point.x)), point.y);
        sum += sheen_lobe(to_light.z, n_dot_v, normalize(to_light + to_viewer).z, roughness) * to_light.z;
    }
    return min(sum * 2 * pi / args.sample_count, 1);
}

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        vec2 at = vec2(pixel) / (args.size - 1);
        float n_dot_v = max(square(at.x), 1e-3);
        vec2 sums = integrate(n_dot_v, square(at.y));
        imageStore(images[args.target], pixel, vec4(sums, integrate_sheen(n_dot_v, at.y), 0));
        if (on_cpu) {
            write_table(args.table, pixel.y * args.size.x + pixel.x, packUnorm2x16(sums));
        }
    }
}
