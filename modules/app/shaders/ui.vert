#version 460

#include "ui.h"

layout(push_constant, scalar) uniform Push {
    DrawArguments args;
};
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    Vertex vertex = args.vertices.at[gl_VertexIndex];
    gl_Position = vec4(vertex.position / args.size * 2 - 1, 0, 1);
    uv = vertex.uv;
    color = unpackUnorm4x8(vertex.color);
}
