#version 460
// Lays a finished 3D picture into the queue's image, at the depth of what it shows.

#include "queue/paint.glsl"

layout(push_constant, scalar) uniform Push {
    PictureArguments args;
};

layout(location = 0) out vec4 result;

float distance_at(ivec2 pixel) {
    if (args.distances == no_index ||
        any(greaterThanEqual(uvec2(pixel), textureSize(textures[args.distances], 0)))) {
        return 0;
    }
    float opaque = fetch(args.distances, pixel).r;
    return opaque > 0 ? opaque : args.thin_distance;
}

void main() {
    result = premultiply(fetch(args.color, ivec2(gl_FragCoord.xy)));
    if (result.a == 0) {
        discard;
    }
    float distance = distance_at(ivec2(gl_FragCoord.xy) - args.view_offset);
    vec2 terms = args.depth_terms.xz * distance + args.depth_terms.yw;
    gl_FragDepth = distance > 0 ? saturate(terms.x / terms.y) : 0;
}
