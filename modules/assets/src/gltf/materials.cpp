#include "gltf/codes.hpp"
#include "gltf/maps.hpp"

#include <algorithm>

namespace tessera::gltf {
namespace {

using Material = ModelData::Material;

float read_fraction(const Json& factor, float fallback) {
    return std::clamp(factor.real(fallback), 0.0F, 1.0F);
}

float read_at_least(const Json& factor, float least, float fallback) {
    return std::max(factor.real(fallback), least);
}

template <typename Vector>
Vector read_color(const Json& factor, const Vector& fallback) {
    return glm::clamp(factor.vector(fallback), 0.0F, 1.0F);
}

void read_core(const Json& json, Document& document, Material& material) {
    const Json extensions = json["extensions"];
    const float strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].real(1);
    material.name = json["name"].string("");
    material.emissive = glm::clamp(json["emissiveFactor"].vector(vec3(0)) * strength, 0.0F,
                                   std::numeric_limits<float>::max());
    material.emissive_map = read_map(document, json["emissiveTexture"]);
    material.normal_scale = json["normalTexture"]["scale"].real(1);
    material.normal_map = read_map(document, json["normalTexture"]);
    material.occlusion_strength = read_fraction(json["occlusionTexture"]["strength"], 1);
    material.occlusion_map = read_map(document, json["occlusionTexture"]);
    material.alpha_mode = static_cast<AlphaMode>(json["alphaMode"].choice(alpha_mode_names, "OPAQUE"));
    material.alpha_cutoff = json["alphaCutoff"].real(0.5F);
    material.double_sided = json["doubleSided"].boolean(false);
    material.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
}

void read_metallic_roughness(const Json& json, Document& document, Material& material) {
    material.base_color = read_color(json["baseColorFactor"], vec4(1));
    material.base_color_map = read_map(document, json["baseColorTexture"]);
    material.metallic = read_fraction(json["metallicFactor"], 1);
    material.roughness = read_fraction(json["roughnessFactor"], 1);
    material.metallic_roughness_map = read_map(document, json["metallicRoughnessTexture"]);
}

void read_specular_glossiness(const Json& json, Document& document, Material& material) {
    material.specular_glossiness = true;
    material.base_color = read_color(json["diffuseFactor"], vec4(1));
    material.base_color_map = read_map(document, json["diffuseTexture"]);
    material.specular_color = read_color(json["specularFactor"], vec3(1));
    material.glossiness = read_fraction(json["glossinessFactor"], 1);
    material.specular_glossiness_map = read_map(document, json["specularGlossinessTexture"]);
}

void read_reflection(const Json& extensions, Document& document, Material& material) {
    const float ior = extensions["KHR_materials_ior"]["ior"].real(material.ior);
    material.ior = ior == 0 ? 0 : std::max(ior, 1.0F);

    const Json specular = extensions["KHR_materials_specular"];
    material.specular = read_fraction(specular["specularFactor"], 1);
    material.specular_map = read_map(document, specular["specularTexture"]);
    material.specular_color = glm::max(specular["specularColorFactor"].vector(vec3(1)), 0.0F);
    material.specular_color_map = read_map(document, specular["specularColorTexture"]);

    const Json anisotropy = extensions["KHR_materials_anisotropy"];
    material.anisotropy = read_fraction(anisotropy["anisotropyStrength"], 0);
    material.anisotropy_rotation = anisotropy["anisotropyRotation"].real(0);
    material.anisotropy_map = read_map(document, anisotropy["anisotropyTexture"]);
}

void read_layers(const Json& extensions, Document& document, Material& material) {
    const Json coat = extensions["KHR_materials_clearcoat"];
    material.clearcoat = read_fraction(coat["clearcoatFactor"], 0);
    material.clearcoat_map = read_map(document, coat["clearcoatTexture"]);
    material.clearcoat_roughness = read_fraction(coat["clearcoatRoughnessFactor"], 0);
    material.clearcoat_roughness_map = read_map(document, coat["clearcoatRoughnessTexture"]);
    material.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].real(1);
    material.clearcoat_normal_map = read_map(document, coat["clearcoatNormalTexture"]);

    const Json sheen = extensions["KHR_materials_sheen"];
    material.sheen_color = read_color(sheen["sheenColorFactor"], vec3(0));
    material.sheen_color_map = read_map(document, sheen["sheenColorTexture"]);
    material.sheen_roughness = read_fraction(sheen["sheenRoughnessFactor"], 0);
    material.sheen_roughness_map = read_map(document, sheen["sheenRoughnessTexture"]);

    const Json film = extensions["KHR_materials_iridescence"];
    material.iridescence = read_fraction(film["iridescenceFactor"], 0);
    material.iridescence_map = read_map(document, film["iridescenceTexture"]);
    material.iridescence_ior = read_at_least(film["iridescenceIor"], 1, material.iridescence_ior);
    material.iridescence_thickness_min =
        read_at_least(film["iridescenceThicknessMinimum"], 0, material.iridescence_thickness_min);
    material.iridescence_thickness_max =
        read_at_least(film["iridescenceThicknessMaximum"], 0, material.iridescence_thickness_max);
    material.iridescence_thickness_map = read_map(document, film["iridescenceThicknessTexture"]);
}

void read_transmission(const Json& extensions, Document& document, Material& material) {
    const Json transmission = extensions["KHR_materials_transmission"];
    material.transmission = read_fraction(transmission["transmissionFactor"], 0);
    material.transmission_map = read_map(document, transmission["transmissionTexture"]);

    const Json volume = extensions["KHR_materials_volume"];
    material.thickness = read_at_least(volume["thicknessFactor"], 0, 0);
    material.thickness_map = read_map(document, volume["thicknessTexture"]);
    material.attenuation_color = read_color(volume["attenuationColor"], vec3(1));
    if (const float distance = volume["attenuationDistance"].real(0); distance > 0) {
        material.attenuation_distance = distance;
    }
}

} // namespace

std::vector<UvSources> read_materials(Document& document, ModelData& model) {
    for (const Json& json : document["materials"].items()) {
        Material& material = model.materials.emplace_back();
        const Json extensions = json["extensions"];
        read_core(json, document, material);
        if (const Json older = extensions["KHR_materials_pbrSpecularGlossiness"]; older && !material.unlit) {
            read_specular_glossiness(older, document, material); // which no other extension may join
            continue;
        }
        read_metallic_roughness(json["pbrMetallicRoughness"], document, material);
        read_reflection(extensions, document, material);
        read_layers(extensions, document, material);
        read_transmission(extensions, document, material);
    }
    return assign_uv_sets(document, model.materials);
}

} // namespace tessera::gltf
