// What both stages share. VARYING is `out` in one and `in` in the other.

#include "forward.h"

layout(push_constant, scalar) uniform Push {
    ForwardArguments args;
};

layout(location = 0) VARYING vec3 position;
layout(location = 1) VARYING vec3 normal;
layout(location = 2) VARYING vec2 uv;
layout(location = 3) VARYING vec4 tangent;
layout(
    location = 4) flat VARYING uvec4 quad; ///< a PackedQuad, the word of its light samples, and its repeats
