// The last step of every rasteriser. Positions count from the view's middle.

#include "lib/surface.glsl"

Facet masked_facet;

/// To be called before a triangle's samples are written.
void prepare_samples(View view, uint id) {
    if (has_option(raster_masked)) {
        masked_facet = load_facet(args.scene, view, args.slots, id);
    }
}

/// For blended and transmissive surfaces this decides their shadows: they cast one if they stop most light.
bool passes_alpha_test(View view, ivec2 pixel, float depth) {
    Surface surface =
        evaluate_surface(args.scene, masked_facet.material, make_fragment(view, masked_facet, pixel, depth));
    return surface.alpha * (has_feature(feature_transmission) ? 1 - surface.transmission : 1) >= 0.5;
}

/// Positive floats order as their bits do.
uint depth_drawn_at(uint texel) {
    return has_option(raster_depth_only) ? uintPtr(args.target).at[texel] : load_depth(args.target, texel);
}

bool is_in_front(View view, ivec2 position, float depth) {
    uint drawn = depth_drawn_at(texel_index(view, position - view.first_pixel));
    return all(bvec2(depth > view.far_depth, floatBitsToUint(depth) >= drawn));
}

uint reserve_layers(uint count) {
    return reserve_together(counter_at(args.counters, args.layer_counter), count, layers_in_group);
}

void add_layer(uint layer, ivec2 pixel, uint texel, uint depth, uint id, bool alone) {
    if (layer < args.layer_capacity) {
        uintPtr heads = uintPtr(uint64_t(args.layers) + uint64_t(args.layer_capacity) * layer_bytes);
        uint next;
        if (alone) {
            next = heads.at[texel];
            heads.at[texel] = layer;
        } else {
            next = atomicExchange(heads.at[texel], layer);
        }
        args.layers.at[layer] = Layer(pack64(uvec2(id, depth)), pack64(uvec2(next, pixel.x | pixel.y << 16)));
    }
}

/// With `alone`, no other lane draws to this pixel meanwhile. `layer` is the next of those that the lane has
/// reserved, or no_index.
void write_sample(View view, ivec2 position, float depth, uint id, bool alone, inout uint layer) {
    ivec2 pixel = position - view.first_pixel;
    uint texel = texel_index(view, pixel);
    uint bits = floatBitsToUint(depth);
    // A GPU does not wait for an atomic, but it would wait for this look ahead.
    const bool looks_ahead = on_cpu || has_option(raster_masked | raster_blended);
    if (!(looks_ahead ? is_in_front(view, position, depth) : depth > view.far_depth) ||
        (has_option(raster_masked) && !passes_alpha_test(view, pixel, depth))) {
        return;
    }
    if (has_option(raster_blended)) {
        add_layer(layer == no_index ? reserve_layers(1) : layer++, pixel, texel, bits, id, alone);
    } else if (has_option(raster_depth_only) && alone) {
        uintPtr(args.target).at[texel] = bits;
    } else if (has_option(raster_depth_only)) {
        atomicMax(uintPtr(args.target).at[texel], bits);
    } else if (alone && bits > depth_drawn_at(texel)) {
        args.target.at[texel] = pack64(uvec2(id, bits));
    } else {
        atomicMax(args.target.at[texel], pack64(uvec2(id, bits)));
    }
}

void write_sample(View view, ivec2 position, float depth, uint id) {
    uint layer = no_index;
    write_sample(view, position, depth, id, false, layer);
}
