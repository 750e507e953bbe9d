#version 460
// Shades one bin's pixels, or its blended layers, each once.

#include "lib/each_pixel.glsl"
#include "shading/lighting.glsl"
#include "shading/transmission.glsl"

layout(push_constant, scalar) uniform Push {
    ShadeArguments args;
};

bool in_bin(Triangle triangle) {
    return args.bin == no_index || triangle.bin == args.bin;
}

/// Exposed radiance, times the surface's alpha. `through` is the share of what lies behind that still shows.
vec3 shade(View view, Triangle triangle, uint depth, ivec2 pixel, out vec3 through) {
    ShadeInputs inputs = args.inputs.at[0];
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
    if (inputs.lighting.fog_density > 0) {
        // What shows through has been through the fog already.
        vec3 fog =
            inputs.lighting.fog_color * (has_feature(feature_transmission) ? 1 - surface.transmission : 1);
        radiance = mix(fog, radiance, exp(-inputs.lighting.fog_density * length(fragment.position)));
    }
    float alpha = has_option(shade_layers) ? surface.alpha : 1;
    through = mix(vec3(1), through, alpha);
    radiance = (radiance * inputs.lighting.exposure + refracted) * alpha;
    // One NaN or infinity from a material would spread through every later filter.
    return mix(clamp(radiance, 0, max_half), vec3(0), isnan(radiance));
}

void shade_tile(View view, uint tile) {
    uint64_tPtr visibility = args.inputs.at[0].visibility;
    ivec2 pixel;
    FOR_EACH_PIXEL(pixel, uvec2(tile & 0xFFFF, tile >> 16), view.size) {
        uvec2 visible = load_sample(visibility, texel_index(view, pixel));
        if (visible.y != 0) {
            Triangle triangle = load_triangle(args.scene, view, args.slots, visible.x);
            if (in_bin(triangle)) {
                vec3 through;
                imageStore(images[args.color], pixel,
                           vec4(shade(view, triangle, visible.y, pixel, through), 1));
            }
        }
    }
}

void shade_blended_layers(View view) {
    uint count = min(args.counter.at[0].count, args.layer_capacity);
    for (uint item = gl_GlobalInvocationID.x; item < count; item += gl_NumWorkGroups.x * group_size) {
        Layer layer = args.layers.at[item];
        Triangle triangle = load_triangle(args.scene, view, args.slots, layer.id);
        if (in_bin(triangle)) {
            vec3 through;
            vec3 light =
                shade(view, triangle, layer.depth, ivec2(layer.pixel & 0xFFFF, layer.pixel >> 16), through);
            args.layer_colors.at[item] = LayerColor(
                packHalf2x16(light.rg), packHalf2x16(vec2(light.b, through.r)), packHalf2x16(through.gb));
        }
    }
}

void main() {
    if (has_option(shade_layers)) {
        shade_blended_layers(args.view.at[0]);
    } else {
        uint count = args.counter.at[0].count;
        UNIFORM_LOOP(item, gl_WorkGroupID.x, count, gl_NumWorkGroups.x,
                     shade_tile(args.view.at[0], args.tiles.at[item]));
    }
}
