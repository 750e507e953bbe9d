// What every shader starts with: the extensions, the specialisation constants and the bindless table.
#ifndef TESSERA_KERNEL_GLSL
#define TESSERA_KERNEL_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int32 : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "shared/images.h"

/// The width of most workgroups: one vector on a CPU, 64 on a GPU. Kernels loop over what is left.
layout(constant_id = 1) const uint group_size = 64;
layout(constant_id = 2) const uint options = 0;
layout(constant_id = 3) const uint features = 0;

const bool on_cpu = group_size < 32;
const float pi = 3.14159265359;
const float max_half = 65504;

layout(binding = 0) uniform texture2D textures[];
layout(binding = 0) uniform textureCube cube_textures[];
layout(binding = 1) uniform image2D images[];
layout(binding = 1) uniform uimage2D uint_images[];
layout(binding = 1) uniform image2DArray cube_images[];
layout(binding = 2) uniform sampler samplers[];

/// A while loop with its test last. lavapipe runs a loop's body once more after a test at its top has failed,
/// with no lane active: that takes as long, and still loads from the addresses that all lanes share.
#define WHILE(condition, statement)                                                                          \
    if (condition) {                                                                                         \
        do {                                                                                                 \
            statement;                                                                                       \
        } while (condition);                                                                                 \
    }

/// Runs `statement` with `index` at first, first + step and so on below `end`, on which all lanes agree.
#define UNIFORM_LOOP(index, first, end, step, statement)                                                     \
    if (first < end) {                                                                                       \
        uint index = first;                                                                                  \
        do {                                                                                                 \
            statement;                                                                                       \
        } while ((index += step) < end);                                                                     \
    }

/// Runs `statement` with `name` equal to each lane's `value`. A CPU does that once for each different value,
/// which turns the loads that depend on it from gathers, at some thirty cycles a word, into plain loads.
#define COHERENTLY(name, value, statement)                                                                   \
    for (;;) {                                                                                               \
        uint name = on_cpu ? subgroupBroadcastFirst(value) : value;                                          \
        if (!on_cpu || name == value) {                                                                      \
            statement;                                                                                       \
            break;                                                                                           \
        }                                                                                                    \
    }

/// gl_LocalInvocationIndex, which lavapipe would work out with a division for each lane at every use.
#define lane_index()                                                                                         \
    (on_cpu ? gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID : gl_LocalInvocationIndex)

bool has_option(uint option) {
    return (options & option) != 0;
}

bool has_feature(uint feature) {
    return (features & feature) != 0;
}

uint divide_up(uint value, uint divisor) {
    return (value + divisor - 1) / divisor;
}

float square(float value) {
    return value * value;
}

float saturate(float value) {
    return clamp(value, 0, 1);
}

/// For magnitudes under 2^22. lavapipe converts a float to an integer one lane at a time, but adding 1.5 *
/// 2^23 leaves the integer in the low bits of every lane.
int round_to_int(float value) {
    const float shift = 12582912;
    precise float shifted = value + shift;
    return on_cpu ? floatBitsToInt(shifted) - floatBitsToInt(shift) : int(roundEven(value));
}

ivec2 round_to_int(vec2 value) {
    return ivec2(round_to_int(value.x), round_to_int(value.y));
}

int floor_to_int(float value) {
    return round_to_int(floor(value));
}

ivec2 floor_to_int(vec2 value) {
    return round_to_int(floor(value));
}

float max_of(vec3 value) {
    return max(value.x, max(value.y, value.z));
}

/// `fallback` stands in for a vector too short to have a direction.
vec3 normalize_or(vec3 vector, vec3 fallback) {
    float length_squared = dot(vector, vector);
    return length_squared > 1e-36 ? vector * inversesqrt(length_squared) : fallback;
}

vec4 fetch(uint image, ivec2 pixel) {
    return texelFetch(textures[image], pixel, 0);
}

vec4 sample_linear(uint image, vec2 uv) {
    return textureLod(sampler2D(textures[image], samplers[linear_sampler]), uv, 0);
}

vec3 sample_cube(uint image, vec3 direction, float level) {
    return textureLod(samplerCube(cube_textures[image], samplers[linear_sampler]), direction, level).rgb;
}

/// Orders a tile's pixels so that every 8 form a 4x2 block, every 32 an 8x4 one and every 64 a square.
ivec2 pixel_in_tile(uint index) {
    return ivec2((index & 3) | (index >> 1 & 4) | (index >> 3 & 8),
                 (index >> 2 & 1) | (index >> 3 & 6) | (index >> 4 & 8));
}

#endif
