// The last step of every rasteriser.

#include "lib/surface.glsl"

/// For blended and transmissive surfaces this decides their shadows: they cast one if they stop most light.
bool passes_alpha_test(View view, ivec2 pixel, float depth, uint id) {
    Triangle triangle = load_triangle(args.scene, view, args.slots, id);
    Surface surface =
        evaluate_surface(args.scene, triangle.material, make_fragment(view, triangle, pixel, depth));
    return surface.alpha * (has_feature(feature_transmission) ? 1 - surface.transmission : 1) >= 0.5;
}

void add_layer(ivec2 pixel, uint texel, uint depth, uint id) {
    uint layer = reserve_together(counter_at(args.counters, args.layer_counter), 1, group_size);
    if (layer < args.layer_capacity) {
        uintPtr heads = uintPtr(uint64_t(args.layers) + uint64_t(args.layer_capacity) * layer_bytes);
        args.layers.at[layer] =
            Layer(id, depth, pixel.x | pixel.y << 16, atomicExchange(heads.at[texel], layer));
    }
}

/// `position` counts from the view's middle.
void write_sample(View view, ivec2 position, float depth, uint id) {
    ivec2 pixel = position - view.first_pixel;
    uint texel = texel_index(view, pixel);
    uint bits = floatBitsToUint(depth); // positive floats order as their bits do
    bool wanted = depth > view.far_depth;
    // A GPU does not wait for an atomic, but it would wait for this look ahead.
    if (on_cpu || has_option(raster_masked | raster_blended)) {
        wanted = wanted && bits >= (has_option(raster_depth_only) ? uintPtr(args.target).at[texel]
                                                                  : load_depth(args.target, texel));
    }
    if (!wanted || (has_option(raster_masked) && !passes_alpha_test(view, pixel, depth, id))) {
        return;
    }
    if (has_option(raster_blended)) {
        add_layer(pixel, texel, bits, id);
    } else if (has_option(raster_depth_only)) {
        atomicMax(uintPtr(args.target).at[texel], bits);
    } else {
        atomicMax(args.target.at[texel], pack64(uvec2(id, bits)));
    }
}
