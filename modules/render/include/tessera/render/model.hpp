#pragma once

#include "tessera/assets/model.hpp"
#include "tessera/render/geometry.hpp"

namespace tessera {

/// A model file on the GPU, ready to be placed any number of times.
class Model : public Resource<Model> {
public:
    Model() = default;

    /// The file's nodes, skins, animations, names and the rest, without its vertices and pixels.
    ModelData data;
    std::vector<std::vector<Ref<Geometry>>> meshes; ///< a geometry for each primitive
    std::vector<Ref<MaterialInstance>> materials;   ///< in the file's order
    Bounds bounds;                                  ///< of the default scene at rest
    bool automatic_lods = true;                     ///< as it was built
    std::filesystem::path asset_root;               ///< likewise

    /// Its geometries and textures count in their own registries.
    [[nodiscard]] static std::uint64_t gpu_bytes() { return 0; }
};

} // namespace tessera
