#include "gltf/geometry.hpp"

#include <algorithm>

namespace tessera::gltf {
namespace {

constexpr std::uint64_t pixels_per_element = 16; // that can be decoded in the same time

/// A primitive that will be read.
struct Source {
    Json json;
    std::size_t mesh;
    std::size_t primitive;
    PrimitiveSize size;
};

bool morphs_other_attributes(const Json& primitive) {
    return std::ranges::any_of(primitive["targets"].items(), [](const Json& target) {
        return target["TEXCOORD_0"] || target["TEXCOORD_1"] || target["COLOR_0"];
    });
}

/// Adds the meshes with their primitives still empty.
std::vector<Source> list_primitives(Document& document, ModelData& model) {
    std::vector<Source> sources;
    bool morphs_others = false;
    for (const Json& json : document["meshes"].items()) {
        ModelData::Mesh& mesh = model.meshes.emplace_back();
        mesh.name = json["name"].string("");
        for (const Json& primitive : json["primitives"].items()) {
            if (const PrimitiveSize size = measure_primitive(document, primitive); size.elements > 0) {
                sources.push_back({primitive, model.meshes.size() - 1, mesh.primitives.size(), size});
                mesh.primitives.emplace_back();
                morphs_others = morphs_others || morphs_other_attributes(primitive);
            }
        }
    }
    if (morphs_others) {
        document.warn("morph targets for UVs and colours are ignored");
    }
    return sources;
}

void read_variant_materials(const Document& document, const Json& json, ModelData::Primitive& primitive) {
    const Json variants = document["extensions"]["KHR_materials_variants"]["variants"];
    if (variant_mappings(json).size() > 0) {
        primitive.variant_materials.resize(variants.size());
    }
    for (const Json& mapping : variant_mappings(json).items()) {
        for (const Json& variant : mapping["variants"].items()) {
            primitive.variant_materials[variant.index_in(variants)] =
                mapping["material"].index_in(document["materials"]);
        }
    }
}

/// All that the primitive can be drawn with, its own first.
std::vector<std::uint32_t> materials_of(const ModelData::Primitive& primitive) {
    std::vector<std::uint32_t> materials;
    if (primitive.material) {
        materials.push_back(*primitive.material);
    }
    for (const std::optional<std::uint32_t>& material : primitive.variant_materials) {
        if (material) {
            materials.push_back(*material);
        }
    }
    return materials;
}

} // namespace

void read_meshes(Document& document, std::span<const UvSources> uv_sources, const ModelOptions& options,
                 ModelData& model, Jobs& jobs) {
    for (const Json& variant : document["extensions"]["KHR_materials_variants"]["variants"].items()) {
        model.variants.emplace_back(variant["name"].string(""));
    }
    const std::vector<Source> sources = list_primitives(document, model);

    for (const Source& source : sources) {
        ModelData::Primitive& primitive = model.meshes[source.mesh].primitives[source.primitive];
        if (const Json material = source.json["material"]) {
            primitive.material = material.index_in(document["materials"]);
        }
        read_variant_materials(document, source.json, primitive);
        const std::vector<std::uint32_t> materials = materials_of(primitive);
        const UvSources uvs = materials.empty() ? UvSources{0, 1} : uv_sources[materials[0]];
        if (!primitive.material && options.for_rendering) {
            primitive.material = static_cast<std::uint32_t>(uv_sources.size());
            model.materials.resize(uv_sources.size() + 1, {.name = "default", .metallic = 1, .roughness = 1});
        }
        jobs.add(source.size.elements * pixels_per_element,
                 [&document, &model, &options, &primitive, json = source.json, materials, uvs] {
                     primitive.geometry = read_geometry(document, json, uvs);
                     for (std::size_t index = 0; options.for_rendering && index < materials.size(); ++index) {
                         prepare_tangent_space(primitive.geometry, model.materials[materials[index]]);
                     }
                 });
    }
}

} // namespace tessera::gltf
