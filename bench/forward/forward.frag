#version 460
#include "light_pixel.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = light_pixel();
}
