#version 460
#include "forward.h"

layout(constant_id = 3) const uint features = 0;
layout(push_constant, scalar) uniform Push {
    ForwardArguments args;
};

READ_POINTER(vec2, 8, 4)
READ_POINTER(vec3, 12, 4)

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    View view = args.view.at[0];
    position = vec3Ptr(args.positions).at[gl_VertexIndex] + vec3Ptr(args.offsets).at[gl_InstanceIndex];
    normal = vec3Ptr(args.normals).at[gl_VertexIndex];
    uv = (features & feature_maps) != 0 ? vec2Ptr(args.uvs).at[gl_VertexIndex] : vec2(0);
    gl_Position = view.clip_from_relative * vec4(position, 1) * vec4(2.0 / view.size, 1, 1);
}
