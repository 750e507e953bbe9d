#pragma once

#include "tessera/render/material.hpp"

/// The one list of the built-in material's parameters and maps, in the order of shared/shading.h.
namespace tessera::render {

/// Calls `visit(name, value)` for each parameter.
template <typename Map, typename Visitor>
void for_each_parameter(const PbrMaterial<Map>& material, const Visitor& visit) {
    visit("base_color", material.base_color);
    visit("emissive", material.emissive);
    visit("metallic", material.metallic);
    visit("roughness", material.roughness);
    visit("normal_scale", material.normal_scale);
    visit("occlusion_strength", material.occlusion_strength);
}

/// Calls `visit(name, map, color_space)` for each map.
template <typename Map, typename Visitor>
void for_each_map(const PbrMaterial<Map>& material, const Visitor& visit) {
    visit("base_color_map", material.base_color_map, ColorSpace::srgb);
    visit("metallic_roughness_map", material.metallic_roughness_map, ColorSpace::linear);
    visit("normal_map", material.normal_map, ColorSpace::linear);
    visit("occlusion_map", material.occlusion_map, ColorSpace::linear);
    visit("emissive_map", material.emissive_map, ColorSpace::srgb);
}

/// Gives a new instance of the built-in material its state and values. `resolve(map, color_space)` turns a
/// Map into a TextureMap.
template <typename Map, typename Resolve>
void apply_pbr(MaterialInstance& instance, const PbrMaterial<Map>& material, const Resolve& resolve) {
    instance.set_state({material.alpha_mode, material.alpha_cutoff, material.double_sided, material.unlit});
    for_each_parameter(material,
                       [&](const char* name, const ParameterValue& value) { instance.set(name, value); });
    for_each_map(material, [&](const char* name, const Map& map, ColorSpace color_space) {
        if (map.texture) {
            instance.set_map(name, resolve(map, color_space));
        }
    });
}

} // namespace tessera::render
