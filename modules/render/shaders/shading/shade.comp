#version 460
// Shades one bin's pixels, or its blended layers, each once.

#include "lib/each_pixel.glsl"
#include "shading/lighting.glsl"
#include "shading/transmission.glsl"

#include "lib/color.glsl"
#include "post/tone_curves.glsl"

layout(push_constant, scalar) uniform Push {
    ShadeArguments args;
};

bool in_bin(Triangle triangle) {
    return args.bin == no_index || triangle.bin == args.bin;
}

/// Exposed radiance, times the surface's alpha. `through` is the share of what lies behind that still shows.
vec3 shade(ShadeInputs inputs, View view, Triangle triangle, uint depth, ivec2 pixel, out vec3 through) {
    Fragment fragment = make_fragment(view, triangle, pixel, uintBitsToFloat(depth));
    Surface surface = evaluate_surface(args.scene, triangle.material, fragment);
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
    if (has_option(shade_layers) && has_attribute(triangle.format, vertex_quads)) {
        // Blocks have depth, so a slanted ray passes through more of them.
        alpha =
            1 - pow(max(1 - alpha, 1e-6), inversesqrt(max(dot(fragment.normal, fragment.to_viewer), 1e-3)));
    }
    through = mix(vec3(1), through, alpha);
    radiance = (radiance * inputs.lighting.exposure + refracted) * alpha;
    // One NaN or infinity from a material would spread through every later filter.
    return mix(clamp(radiance, 0, max_half), vec3(0), isnan(radiance));
}

/// The `index`-th pixel of a tile, or layer of a run of them. Its depth is 0 if there is nothing to shade.
Layer find_work(uint item, uint index, out uint view_index) {
    Layer work = Layer(0, 0, 0, 0);
    view_index = 0;
    if (has_option(shade_layers)) {
        if (item * layers_in_group + index < min(args.counter.at[0].count, args.layer_capacity)) {
            work = args.layers.at[item * layers_in_group + index];
            if (has_option(shade_layers_of_many_views)) {
                view_index = view_of(args.slots.at[work.id >> triangle_bits]);
            }
        }
        return work;
    }
    uint64_tPtr visibility = args.inputs.at[0].visibility;
    uint tile = args.tiles.at[item];
    view_index = tile >> 20;
    View view = args.view.at[view_index];
    ivec2 pixel = ivec2(tile & 0x3FF, tile >> 10 & 0x3FF) * int(tile_side) + pixel_in_tile(index);
    if (all(lessThan(pixel, view.size))) {
        uvec2 visible = load_sample(visibility, texel_index(view, pixel));
        work = Layer(visible.x, visible.y, pixel.x | pixel.y << 16, 0);
    }
    return work;
}

/// Rounds as the colour image would, so that the picture is the same with a pass for tone mapping or without.
vec3 finish(vec3 light) {
    const uint curve = options >> shade_curve_shift;
    if (curve == tone_none) {
        return light;
    }
    light = vec3(unpackHalf2x16(packHalf2x16(light.rg)), unpackHalf2x16(packHalf2x16(light.bb)).x);
    return linear_to_srgb(apply_curve(curve, light));
}

// shade() is called in one place only, because every call is a copy that the driver must compile.
void shade_item(uint item) {
    uint first = 0;
    do {
        uint index = first + gl_LocalInvocationIndex;
        uint view_index;
        Layer work = find_work(item, index, view_index);
        if (work.depth != 0) {
            View view = args.view.at[view_index];
            Triangle triangle = load_triangle(args.scene, view, args.slots, work.id);
            if (in_bin(triangle)) {
                ivec2 pixel = ivec2(work.pixel & 0xFFFF, work.pixel >> 16);
                vec3 through;
                vec3 light = shade(args.inputs.at[view_index], view, triangle, work.depth, pixel, through);
                if (has_option(shade_layers)) {
                    args.layer_colors.at[item * layers_in_group + index] =
                        LayerColor(packHalf2x16(light.rg), packHalf2x16(vec2(light.b, through.r)),
                                   packHalf2x16(through.gb));
                } else {
                    imageStore(images[args.color], pixel + ivec2(0, view.first_row), vec4(finish(light), 1));
                }
            }
        }
    } while ((first += group_size) < (has_option(shade_layers) ? layers_in_group : tile_side * tile_side));
}

void main() {
    uint count = args.counter.at[0].count;
    uint items =
        has_option(shade_layers) ? divide_up(min(count, args.layer_capacity), layers_in_group) : count;
    UNIFORM_LOOP(item, gl_WorkGroupID.x, items, gl_NumWorkGroups.x, shade_item(item));
}
