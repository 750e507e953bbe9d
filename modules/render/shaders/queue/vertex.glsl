// What a vertex stage starts with, a user's included.

#define VARYING out
#include "queue/draw.glsl"

void emit(vec3 position, vec2 uv, vec4 color, uint paint, vec4 source) {
    gl_Position = args.to_clip * vec4(position, 1);
    gl_PointSize = 1;
    varying_uv = uv;
    varying_color = color;
    varying_paint = paint;
    varying_source = source;
}

/// Applies the command's transform. The colour is sRGB with straight alpha.
void emit(vec3 position, vec2 uv, vec4 color) {
    emit(position, uv, color, args.paint, vec4(0, 0, args.paints.at[args.paint].texture_size));
}
