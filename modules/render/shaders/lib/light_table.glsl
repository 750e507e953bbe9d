// Reading and writing the tables that shared/light_table.h describes.
#ifndef TESSERA_LIGHT_TABLE_GLSL
#define TESSERA_LIGHT_TABLE_GLSL

#include "lib/kernel.glsl"
#include "shared/light_table.h"

uint encode_radiance(vec3 color) {
    float largest = max(max_of(color), 1.0 / 65536) * (1 + 1.0 / 512); // as if rounded up
    uint exponent = min((floatBitsToUint(largest) >> 23) - 127 + 16, 31);
    vec3 scaled = color * uintBitsToFloat(127 + 24 - exponent << 23);
    uvec3 mantissas = min(uvec3(round_to_int(scaled.rg), round_to_int(scaled.b)), 511);
    return exponent << 27 | mantissas.b << 18 | mantissas.g << 9 | mantissas.r;
}

vec3 decode_radiance(uint word, float weight) {
    return vec3(ivec3(word, word >> 9, word >> 18) & 511) *
           (uintBitsToFloat((word >> 27) + 127 - 24 << 23) * weight);
}

void write_table(uint64_tPtr table, uint entry, uint texel) {
    uintPtr(table).at[2 * entry] = texel;
    if (entry > 0) {
        uintPtr(table).at[2 * entry - 1] = texel;
    }
}

/// The four texels from `entry` rightwards and downwards. Neighbouring pixels mostly want the same four.
uvec4 read_table(uint64_tPtr table, uint entry, uint pitch) {
    uint first = subgroupBroadcastFirst(entry);
    uvec4 texels = uvec4(unpack32(table.at[first]), unpack32(table.at[first + pitch]));
    if (entry != first) {
        texels = uvec4(unpack32(table.at[entry]), unpack32(table.at[entry + pitch]));
    }
    return texels;
}

vec4 bilinear_weights(vec2 share) {
    return vec4(1 - share.x, share.x, 1 - share.x, share.x) * vec4(1 - share.yy, share.yy);
}

/// `at` is from 0 to 1 between the outer texels' centres.
vec2 filter_brdf_table(uint64_tPtr table, vec2 at) {
    vec2 point = clamp(at * (brdf_table_side - 1), 0, brdf_table_side - 1.001);
    ivec2 cell = clamp(floor_to_int(point), 0, int(brdf_table_side) - 2);
    uvec4 texels = read_table(table, cell.y * brdf_table_side + cell.x, brdf_table_side);
    vec4 weights = bilinear_weights(point - cell) * (1.0 / 65535);
    return vec2(dot(vec4(ivec4(texels & 0xFFFF)), weights), dot(vec4(ivec4(texels >> 16)), weights));
}

struct CubePoint {
    int face;
    vec2 at; ///< from 0 to 1
};

/// The Vulkan specification's cube map face selection.
CubePoint find_on_cube(vec3 d) {
    vec3 size = abs(d);
    bool is_z = size.z >= size.x && size.z >= size.y;
    bool is_y = !is_z && size.y >= size.x;
    float major = is_z ? d.z : (is_y ? d.y : d.x);
    float side = major < 0 ? -1 : 1;
    vec2 across = vec2(is_z ? side * d.x : (is_y ? d.x : -side * d.z), is_y ? side * d.z : -d.y);
    return CubePoint((is_z ? 4 : (is_y ? 2 : 0)) + (major < 0 ? 1 : 0), across * (0.5 / abs(major)) + 0.5);
}

/// `side` is that of the first specular level, and `own_side` this level's.
vec3 filter_light_table(uint64_tPtr table, uint side, uint level, int own_side, CubePoint point) {
    vec2 place = point.at * own_side + 0.5;
    place += min(place - 1, 0) + max(place - own_side, 0); // the border is only half a texel away
    ivec2 cell = clamp(floor_to_int(place), 0, own_side);
    uint pitch = light_table_pitch(side);
    uvec4 texels = read_table(
        table, (light_table_row(side, level) + cell.y) * pitch + point.face * (own_side + 2) + cell.x, pitch);
    vec4 weights = bilinear_weights(place - cell);
    return (decode_radiance(texels.x, weights.x) + decode_radiance(texels.y, weights.y)) +
           (decode_radiance(texels.z, weights.z) + decode_radiance(texels.w, weights.w));
}

#endif
