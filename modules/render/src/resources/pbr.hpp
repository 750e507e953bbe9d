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
    visit("ior", material.ior);
    visit("specular", material.specular);
    visit("specular_color", material.specular_color);
    visit("clearcoat", material.clearcoat);
    visit("clearcoat_roughness", material.clearcoat_roughness);
    visit("clearcoat_normal_scale", material.clearcoat_normal_scale);
    visit("sheen_color", material.sheen_color);
    visit("sheen_roughness", material.sheen_roughness);
    visit("transmission", material.transmission);
    visit("thickness", material.thickness);
    visit("attenuation_distance", material.attenuation_distance);
    visit("attenuation_color", material.attenuation_color);
    visit("iridescence", material.iridescence);
    visit("iridescence_ior", material.iridescence_ior);
    visit("iridescence_thickness_min", material.iridescence_thickness_min);
    visit("iridescence_thickness_max", material.iridescence_thickness_max);
    visit("anisotropy", material.anisotropy);
    visit("anisotropy_rotation", material.anisotropy_rotation);
    visit("specular_glossiness", material.specular_glossiness ? 1.0F : 0.0F);
    visit("glossiness", material.glossiness);
}

/// Calls `visit(name, map, color_space)` for each map.
template <typename Map, typename Visitor>
void for_each_map(const PbrMaterial<Map>& material, const Visitor& visit) {
    visit("base_color_map", material.base_color_map, ColorSpace::srgb);
    visit("metallic_roughness_map", material.metallic_roughness_map, ColorSpace::linear);
    visit("normal_map", material.normal_map, ColorSpace::linear);
    visit("occlusion_map", material.occlusion_map, ColorSpace::linear);
    visit("emissive_map", material.emissive_map, ColorSpace::srgb);
    visit("specular_map", material.specular_map, ColorSpace::linear);
    visit("specular_color_map", material.specular_color_map, ColorSpace::srgb);
    visit("clearcoat_map", material.clearcoat_map, ColorSpace::linear);
    visit("clearcoat_roughness_map", material.clearcoat_roughness_map, ColorSpace::linear);
    visit("clearcoat_normal_map", material.clearcoat_normal_map, ColorSpace::linear);
    visit("sheen_color_map", material.sheen_color_map, ColorSpace::srgb);
    visit("sheen_roughness_map", material.sheen_roughness_map, ColorSpace::linear);
    visit("transmission_map", material.transmission_map, ColorSpace::linear);
    visit("thickness_map", material.thickness_map, ColorSpace::linear);
    visit("iridescence_map", material.iridescence_map, ColorSpace::linear);
    visit("iridescence_thickness_map", material.iridescence_thickness_map, ColorSpace::linear);
    visit("anisotropy_map", material.anisotropy_map, ColorSpace::linear);
    visit("specular_glossiness_map", material.specular_glossiness_map, ColorSpace::srgb);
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
