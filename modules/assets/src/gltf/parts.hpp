#pragma once

#include "gltf/document.hpp"
#include "model/loading.hpp"

#include <array>

/// The steps of load_gltf. Each reads one part of the document into the model. Slow work goes to `jobs`,
/// which refer to the document and the model until they have run.
namespace tessera::gltf {

/// For one material, the n of the TEXCOORD_n attributes that become a mesh's uv0 and uv1.
using UvSources = std::array<std::uint64_t, 2>;

/// A texture of the model is an image of the file; glTF's own textures only pair those with samplers.
[[nodiscard]] std::vector<UvSources> read_materials(Document& document, ModelData& model);

/// Needs the materials.
void read_images(const Document& document, const ModelOptions& options, ModelData& model, Jobs& jobs);

/// Needs the materials, and may add the default one.
void read_meshes(Document& document, std::span<const UvSources> uv_sources, const ModelOptions& options,
                 ModelData& model, Jobs& jobs);

void read_nodes(Document& document, ModelData& model);

} // namespace tessera::gltf
