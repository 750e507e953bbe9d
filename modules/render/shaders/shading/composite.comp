#version 460
// Lays each pixel's blended layers over the opaque picture, in exact order however many there are.

#include "lib/each_pixel.glsl"
#include "shared/shading.h"

layout(push_constant, scalar) uniform Push {
    CompositeArguments args;
};

/// How many layers one walk along a pixel's list puts in order.
const int batch = 4;

/// Finds the nearest layers behind `limit`, nearest first. Keys are visibility samples, and 0 where unused.
void find_nearest(uint head, uint64_t limit, out uint64_t keys[batch], out uint layers[batch]) {
    [[unroll]] for (int place = 0; place < batch; ++place) {
        keys[place] = 0;
        layers[place] = 0;
    }
    for (uint index = head; index != no_index; index = args.layers.at[index].next) {
        uint64_t key = pack64(uvec2(args.layers.at[index].id, args.layers.at[index].depth));
        key = key < limit ? key : 0;
        uint layer = index;
        [[unroll]] for (int place = 0; place < batch; ++place) {
            bool nearer = key > keys[place];
            uint64_t displaced_key = nearer ? keys[place] : key;
            uint displaced_layer = nearer ? layers[place] : layer;
            keys[place] = nearer ? key : keys[place];
            layers[place] = nearer ? layer : layers[place];
            key = displaced_key;
            layer = displaced_layer;
        }
    }
}

void composite(ivec2 pixel, uint head) {
    vec3 light = vec3(0);
    vec3 through = vec3(1);
    for (uint64_t limit = ~0UL; limit != 0 && max_of(through) > 1e-5;) {
        uint64_t keys[batch];
        uint layers[batch];
        find_nearest(head, limit, keys, layers);
        [[unroll]] for (int place = 0; place < batch; ++place) {
            if (keys[place] != 0) {
                LayerColor color = args.layer_colors.at[layers[place]];
                vec2 middle = unpackHalf2x16(color.light_b_through_r);
                light += through * vec3(unpackHalf2x16(color.light_rg), middle.x);
                through *= vec3(middle.y, unpackHalf2x16(color.through_gb));
            }
        }
        limit = keys[batch - 1];
    }
    vec4 behind = imageLoad(images[args.color], pixel);
    float alpha = 1 - (1 - behind.a) * dot(through, vec3(1.0 / 3));
    imageStore(images[args.color], pixel, vec4(min(light + through * behind.rgb, max_half), alpha));
}

void main() {
    uintPtr heads = uintPtr(uint64_t(args.layers) + uint64_t(args.layer_capacity) * layer_bytes);
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, gl_WorkGroupID.xy, args.size) {
        ivec2 place = stacked(pixel, args.size);
        uint head = heads.at[place.y * args.size.x + place.x];
        if (head != no_index) {
            composite(place, head);
        }
    }
}
