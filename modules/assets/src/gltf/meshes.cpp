#include "gltf/draco.hpp"
#include "gltf/geometry.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <map>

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

/// Primitives that differ only in their materials, which is how glTF gives one shape several looks.
struct Shape {
    Json json; ///< of the first
    UvSources uvs;
    std::uint64_t elements;
    std::vector<ModelData::Primitive*> primitives;
};

using ShapeKey = std::vector<std::pair<std::string_view, std::uint64_t>>;

/// All that read_geometry() looks at.
ShapeKey key_of(const Json& primitive, const UvSources& uvs) {
    constexpr std::uint64_t missing = std::numeric_limits<std::uint64_t>::max();
    const Json draco = draco_extension(primitive);
    ShapeKey key{{{}, uvs[0]},
                 {{}, uvs[1]},
                 {{}, primitive["mode"].whole(triangles)},
                 {{}, primitive["indices"].whole(missing)},
                 {{}, draco["bufferView"].whole(missing)}};
    const auto add = [&](const Json& attributes) {
        for (const Json& attribute : attributes.members()) {
            key.emplace_back(attribute.key(), attribute.whole());
        }
        key.emplace_back("", missing); // ends the list
    };
    add(primitive["attributes"]);
    add(draco["attributes"]);
    std::ranges::for_each(primitive["targets"].items(), add);
    return key;
}

void read_shape(const Document& document, const Shape& shape, const ModelOptions& options,
                const ModelData& model) {
    const std::span primitives(shape.primitives);
    primitives[0]->geometry = read_geometry(document, shape.json, shape.uvs);
    parallel_for(primitives.size() - 1,
                 [&](std::size_t index) { primitives[index + 1]->geometry = primitives[0]->geometry; });
    parallel_for(options.for_rendering ? primitives.size() : 0, [&](std::size_t index) {
        for (const std::uint32_t material : materials_of(*primitives[index])) {
            prepare_tangent_space(primitives[index]->geometry, model.materials[material]);
        }
    });
}

} // namespace

void read_meshes(Document& document, std::span<const UvSources> uv_sources, const ModelOptions& options,
                 ModelData& model, Jobs& jobs) {
    for (const Json& variant : document["extensions"]["KHR_materials_variants"]["variants"].items()) {
        model.variants.emplace_back(variant["name"].string(""));
    }
    std::vector<Shape> shapes;
    std::map<ShapeKey, std::size_t> places;
    for (const Source& source : list_primitives(document, model)) {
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
        const auto [place, is_new] = places.try_emplace(key_of(source.json, uvs), shapes.size());
        if (is_new) {
            shapes.push_back({source.json, uvs, source.size.elements});
        }
        shapes[place->second].primitives.push_back(&primitive);
    }
    for (const Shape& shape : shapes) {
        jobs.add(shape.elements * pixels_per_element,
                 [&document, &options, &model, shape] { read_shape(document, shape, options, model); });
    }
}

} // namespace tessera::gltf
