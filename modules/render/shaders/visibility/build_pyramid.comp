#version 460
// Makes one level of the depth pyramid.

#include "lib/each_pixel.glsl"
#include "lib/scene.glsl"
#include "visibility/pyramid.glsl"

layout(push_constant, scalar) uniform Push {
    PyramidArguments args;
};

void main() {
    View view = args.view.at[0];
    const bool first = options == pyramid_from_visibility;
    const int side = first ? 1 << pyramid_first_shift : 2;
    ivec2 last = view.size - 1 >> (first ? 0 : pyramid_first_shift + args.level - 1);
    ivec2 texel;
    FOR_EACH_PIXEL(texel, gl_WorkGroupID.xy, last / side + 1) {
        uint farthest = no_index;
        for (int y = 0; y < side && farthest != 0; ++y) {
            [[unroll]] for (int x = 0; x < side; ++x) {
                ivec2 source = min(texel * side + ivec2(x, y), last);
                farthest =
                    min(farthest, first ? load_depth(args.visibility, texel_index(view, source))
                                        : args.pyramid.at[pyramid_index(view.size, args.level - 1, source)]);
            }
        }
        args.pyramid.at[pyramid_index(view.size, args.level, texel)] = farthest;
    }
}
