// What both stages of a hardware draw share. VARYING is `out` in one and `in` in the other.

#include "queue/paint.glsl"

layout(push_constant, scalar) uniform Push {
    DrawArguments args;
};

layout(location = 0) VARYING vec2 varying_uv;
layout(location = 1) VARYING vec4 varying_color;
layout(location = 2) flat VARYING vec4 varying_source;
layout(location = 3) flat VARYING uint varying_paint;

vec4 parameter(uint index) {
    return args.parameters.at[index];
}
