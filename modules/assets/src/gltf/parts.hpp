#pragma once

#include "gltf/document.hpp"
#include "model/loading.hpp"

#include <array>

/// The steps of load_gltf. Each reads one part of the document into the model. Slow work goes to `jobs`,
/// which refer to the document and the model until they have run.
namespace tessera::gltf {

/// For one material, the n of the TEXCOORD_n attributes that become a mesh's uv0 and uv1. Materials that are
/// variants of one primitive agree.
using UvSources = std::array<std::uint64_t, 2>;

/// A primitive's list of KHR_materials_variants, which may be missing.
[[nodiscard]] inline Json variant_mappings(const Json& primitive) {
    return primitive["extensions"]["KHR_materials_variants"]["mappings"];
}

/// No rotation if all four are zero.
[[nodiscard]] inline quat unit_quaternion(const glm::dvec4& xyzw) {
    const vec4 unit = glm::length(xyzw) > 0 ? glm::normalize(xyzw) : glm::dvec4(0, 0, 0, 1);
    return {unit.w, unit.x, unit.y, unit.z};
}

/// A texture of the model is an image of the file; glTF's own textures only pair those with samplers.
[[nodiscard]] std::vector<UvSources> read_materials(Document& document, ModelData& model);

/// Needs the materials.
void read_images(const Document& document, const ModelOptions& options, ModelData& model, Jobs& jobs);

/// Needs the materials, and may add the default one.
void read_meshes(Document& document, std::span<const UvSources> uv_sources, const ModelOptions& options,
                 ModelData& model, Jobs& jobs);

/// Reads the scenes too. Returns where in the model each of the file's nodes went.
[[nodiscard]] std::vector<std::uint32_t> read_nodes(Document& document, ModelData& model);

/// Reads what a node holds: mesh, skin, morph weights, instances, camera and light. `default_weights` has
/// those of each mesh.
void read_node_contents(const Document& document, const Json& json,
                        std::span<const std::vector<float>> default_weights, ModelData::Node& node);

/// For each mesh, a weight for each morph target.
[[nodiscard]] std::vector<std::vector<float>> read_default_weights(const Document& document);

void read_cameras(Document& document, ModelData& model);
void read_lights(const Document& document, ModelData& model);
void read_skins(const Document& document, std::span<const std::uint32_t> node_places, ModelData& model);

/// Needs the nodes.
void read_animations(const Document& document, std::span<const std::uint32_t> node_places, ModelData& model);

/// Throws if a mesh uses a joint that its skin lacks. Needs the jobs to have run.
void check_joints(const Document& document, const ModelData& model);

} // namespace tessera::gltf
