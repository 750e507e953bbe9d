#version 460
#extension GL_EXT_nonuniform_qualifier : require

#include "ui.h"

layout(push_constant, scalar) uniform Push {
    DrawArguments args;
};
layout(binding = 0) uniform texture2D textures[];
layout(binding = 2) uniform sampler samplers[];
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    vec4 straight = color * textureLod(sampler2D(textures[args.image], samplers[0]), uv, 0);
    result = vec4(straight.rgb, 1) * straight.a;
}
