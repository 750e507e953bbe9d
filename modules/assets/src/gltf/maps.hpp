#pragma once

#include "gltf/parts.hpp"

namespace tessera::gltf {

/// A material's reference to a texture, which may be missing. Until assign_uv_sets, its `uv_set` is the n of
/// the file's TEXCOORD_n.
[[nodiscard]] ModelData::Map read_map(Document& document, const Json& info);

/// Fits the UV sets that each material uses into a mesh's two.
[[nodiscard]] std::vector<UvSources> assign_uv_sets(Document& document,
                                                    std::span<ModelData::Material> materials);

} // namespace tessera::gltf
