#version 460
// Shades one bin's pixels, or its blended layers, each once.

#include "lib/each_pixel.glsl"
#include "lib/read_ahead.glsl"
#include "shading/lighting.glsl"
#include "shading/transmission.glsl"

#include "lib/color.glsl"
#include "post/tone_curves.glsl"

layout(push_constant, scalar) uniform Push {
    ShadeArguments args;
};

/// Exposed radiance, times the surface's alpha. `through` is the share of what lies behind that still shows.
vec3 shade(ShadeInputs inputs, View view, Facet facet, uint depth, ivec2 pixel, out vec3 through) {
    Fragment fragment = make_fragment(view, facet, pixel, uintBitsToFloat(depth));
    Surface surface = evaluate_surface(args.scene, facet.material, fragment);
    vec3 radiance = surface.base_color + (has_feature(feature_unlit) ? vec3(0) : surface.emissive);
    vec3 refracted = vec3(0);
    through = vec3(0);
    if (!has_feature(feature_unlit) && fragment.has_normal) {
        Reflector reflector = make_reflector(inputs, fragment, surface);
        radiance = light_surface(inputs, view, pixel, fragment, surface, reflector);
        if (has_feature(feature_transmission) && max_of(reflector.transmitted) > 0) {
            refracted = transmit(inputs, view, pixel, fragment, surface, reflector, through);
        }
    }
    // What shows through has been through the fog already.
    radiance = apply_fog(inputs, fragment, radiance,
                         has_feature(feature_transmission) ? 1 - surface.transmission : 1);
    float alpha = has_option(shade_layers) ? surface.alpha : 1;
    if (has_option(shade_layers) && has_attribute(facet.format, vertex_quads)) {
        // Blocks have depth, so a slanted ray passes through more of them.
        alpha =
            1 - pow(max(1 - alpha, 1e-6), inversesqrt(max(dot(fragment.normal, fragment.to_viewer), 1e-3)));
    }
    through = mix(vec3(1), through, alpha);
    radiance = (radiance * inputs.lighting.exposure + refracted) * alpha;
    // One NaN or infinity from a material would spread through every later filter.
    return mix(clamp(radiance, 0, max_half), vec3(0), isnan(radiance));
}

struct Work {
    uint id;
    uint depth; ///< 0 if there is nothing to shade
    ivec2 pixel;
};

uintPtr value_of_layer(uint layer) {
    return uintPtr(uint64_t(args.layers) + uint64_t(layer) * layer_bytes + 12);
}

ivec2 corner_of_tile(uint item) {
    return ivec2(item & 0x3FF, item >> 10 & 0x3FF) * int(tile_side);
}

void read_tile_ahead(ShadeInputs inputs, View view, ivec2 corner) {
    if (all(lessThanEqual(corner + tile_side, view.size))) {
        [[unroll]] for (int y = 0; y < tile_side; ++y) {
            read_ahead(uint64_t(inputs.visibility) + 8UL * texel_index(view, corner + ivec2(0, y)),
                       8 * tile_side);
        }
    }
}

/// The `index`-th pixel of a tile, or layer of a run of them.
Work find_work(ShadeInputs inputs, View view, uint item, uint index, uint layer_count) {
    uvec2 visible = uvec2(0);
    ivec2 pixel = corner_of_tile(item) + pixel_in_tile(index);
    if (has_option(shade_layers)) {
        uint layer = item * layers_in_group + index;
        if (layer < layer_count) {
            visible = unpack32(args.layers.at[layer].visible);
            uint place = value_of_layer(layer).at[0];
            pixel = ivec2(place & 0xFFFF, place >> 16);
        }
    } else if (all(bvec3(lessThan(pixel, view.size), index < tile_side * tile_side))) {
        visible = load_sample(inputs.visibility, texel_index(view, pixel));
    }
    return Work(visible.x, visible.y, pixel);
}

void store_layer(uint layer, vec3 light, vec3 through) {
    value_of_layer(layer).at[0] = packHalf2x16(light.rg);
    args.layer_colors.at[layer] =
        pack64(uvec2(packHalf2x16(vec2(light.b, through.r)), packHalf2x16(through.gb)));
}

void store_pixel(uint item, ivec2 pixel, vec3 light) {
    const uint curve = options >> shade_curve_shift;
    uint image = args.color;
    if (curve != tone_none && (item & listed_with_layers) == 0) {
        // Rounds as the colour image would, so that the picture is the same with a pass for tone mapping or
        // without.
        light = vec3(unpackHalf2x16(packHalf2x16(light.rg)), unpackHalf2x16(packHalf2x16(light.bb)).x);
        light = encode_for_display(apply_curve(curve, light));
        image = args.picture;
    }
    imageStore(images[image], pixel, vec4(light, 1));
}

/// The result of one piece of work.
struct Shaded {
    bool exists;
    ivec2 pixel;
    vec3 light;
    vec3 through;
};

// shade() and the stores are in one place only, because every call is a copy that the driver must compile.
void shade_item(uint item, uint layer_count) {
    uint view_index = has_option(shade_layers) ? 0 : (item & ~listed_with_layers) >> 20;
    View view = args.view.at[view_index];
    ShadeInputs inputs = args.inputs.at[view_index];
    if (on_cpu && !has_option(shade_layers)) {
        read_tile_ahead(inputs, view, corner_of_tile(item));
    }
    // A CPU's lane keeps its facet for as long as it stays on one triangle.
    Facet facet;
    uint facet_id = no_index;
    // Shading is one long chain of dependent steps. A CPU fills its waits with loading the next turn's work
    // and storing the last turn's result.
    const uint lag = on_cpu ? group_size : 0;
    const uint count = has_option(shade_layers) ? layers_in_group : tile_side * tile_side;
    Work next = Work(0, 0, ivec2(0));
    Shaded last = Shaded(false, ivec2(0), vec3(0), vec3(0));
    uint lane = lane_index();
    uint first = 0;
    do {
        Work work = next;
        next = find_work(inputs, view, item, first + lane, first < count ? layer_count : 0);
        work = on_cpu ? work : next;
        Shaded shaded = Shaded(false, work.pixel, vec3(0), vec3(0));
        if (work.depth != 0) {
            if (has_option(shade_layers_of_many_views)) {
                view_index = view_of(args.slots.at[work.id >> triangle_bits]);
                view = args.view.at[view_index];
                inputs = args.inputs.at[view_index];
            }
            if (!on_cpu || work.id != facet_id) {
                facet = load_facet(args.scene, view, args.slots, work.id);
                facet_id = work.id;
            }
            shaded.exists = args.bin == no_index || facet.bin == args.bin;
            if (shaded.exists) {
                shaded.light = shade(inputs, view, facet, work.depth, work.pixel, shaded.through);
            }
        }
        Shaded done = on_cpu ? last : shaded;
        last = shaded;
        if (done.exists && has_option(shade_layers)) {
            store_layer(item * layers_in_group + first - 2 * lag + lane, done.light, done.through);
        } else if (done.exists) {
            store_pixel(item, done.pixel + ivec2(0, view.first_row), done.light);
        }
    } while ((first += group_size) < count + 2 * lag);
}

void main() {
    uint count = args.counter.at[0].count;
    if (has_option(shade_layers)) {
        count = min(count, args.layer_capacity);
    }
    uint items = has_option(shade_layers) ? divide_up(count, layers_in_group) : count;
    UNIFORM_LOOP(item, gl_WorkGroupID.x, items, gl_NumWorkGroups.x,
                 shade_item(has_option(shade_layers) ? item : args.tiles.at[item], count));
    keep_reads_ahead(uint64_t(args.tiles));
}
