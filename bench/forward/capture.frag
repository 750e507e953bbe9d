#version 460
#include "light_pixel.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out float depth;
layout(location = 2) out uint id;

void main() {
    color = light_pixel();
    depth = dot(position, args.view.at[0].axes[2]);
    id = args.mesh.id;
}
