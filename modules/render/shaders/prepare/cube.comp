#version 460
// Writes one level of one of an environment's cube maps; the options say which. Workgroup z is the face.

#include "lib/brdf.glsl"
#include "lib/each_pixel.glsl"
#include "lib/light_table.glsl"
#include "lib/panorama.glsl"

layout(push_constant, scalar) uniform Push {
    FilterArguments args;
};

/// The inverse of the Vulkan specification's cube map face selection.
vec3 direction_of(vec2 position) {
    vec2 p = 2 * position / args.size - 1;
    uint face = gl_WorkGroupID.z;
    float side = (face & 1) == 0 ? 1 : -1;
    return normalize(face < 2 ? vec3(side, -p.y, -side * p.x)
                              : (face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side)));
}

/// Several taps to a texel, so that a small bright sun is not missed.
vec3 from_panorama(ivec2 pixel) {
    uint side = args.sample_count;
    vec3 sum = vec3(0);
    for (uint index = 0; index < side * side; ++index) {
        sum += sample_panorama(args.source,
                               direction_of(pixel + (vec2(index % side, index / side) + 0.5) / side));
    }
    return sum / (side * side);
}

vec3 reduce(ivec2 pixel) {
    vec3 sum = vec3(0);
    [[unroll]] for (int index = 0; index < 4; ++index) {
        sum += imageLoad(cube_images[args.source],
                         ivec3(2 * pixel + ivec2(index % 2, index / 2), gl_WorkGroupID.z))
                   .rgb;
    }
    return sum / 4;
}

/// Convolves with a GGX lobe seen head-on, or with the cosine. Each sample reads the mip whose texels match
/// its share of the sphere: Krivanek and Colbert 2008, "Real-time Shading with Filtered Importance Sampling".
vec3 convolve(vec3 normal) {
    vec3 tangent = normalize(cross(abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    float texel_solid_angle = 4 * pi / (6 * square(textureSize(cube_textures[args.source], 0).x));
    float alpha = square(level_roughness(args.amount));
    vec4 sum = vec4(0);
    for (uint index = 0; index < args.sample_count; ++index) {
        vec3 halfway =
            sample_ggx(lattice_point(index, args.sample_count), options == cube_irradiance ? 1 : alpha);
        vec3 to_light = options == cube_irradiance ? halfway : reflect(vec3(0, 0, -1), halfway);
        float density = options == cube_irradiance ? to_light.z / pi : ggx_distribution(halfway.z, alpha) / 4;
        float weight = options == cube_irradiance ? 1 : to_light.z;
        if (weight > 0) {
            float level = 0.5 * log2(1 / (args.sample_count * density * texel_solid_angle)) + 0.5;
            sum += vec4(sample_cube(args.source, frame * to_light, max(level, 0)), 1) * weight;
        }
    }
    return sum.rgb / sum.a;
}

/// `pixel` counts the border. The target is the level of the table, and the sample count its first level's
/// side.
void tabulate(ivec2 pixel) {
    vec3 color = sample_cube(args.source, direction_of(clamp(pixel - 0.5, vec2(0), args.size)), args.amount);
    uint row = light_table_row(args.sample_count, args.target) + pixel.y;
    write_table(args.table,
                row * light_table_pitch(args.sample_count) + gl_WorkGroupID.z * (args.size.x + 2) + pixel.x,
                encode_radiance(color));
}

vec3 find_color(ivec2 pixel) {
    if (options == cube_from_panorama) {
        return from_panorama(pixel);
    }
    if (options == cube_reduce) {
        return reduce(pixel);
    }
    vec3 direction = direction_of(pixel + 0.5);
    return args.sample_count == 1 ? sample_cube(args.source, direction, 0) : convolve(direction);
}

void main() {
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size + (options == cube_to_table ? 2 : 0)) {
        if (options == cube_to_table) {
            tabulate(pixel);
        } else {
            imageStore(cube_images[args.target], ivec3(pixel, gl_WorkGroupID.z), vec4(find_color(pixel), 1));
        }
    }
}
