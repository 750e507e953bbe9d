#pragma once

#include "tessera/assets/model.hpp"
#include "tessera/render/geometry.hpp"

namespace tessera {

/// A model file on the GPU, ready to be placed any number of times.
class Model : public Resource<Model> {
public:
    Model() = default;

    std::vector<ModelData::Node> nodes;
    std::vector<std::vector<Ref<Geometry>>> meshes; ///< a geometry for each primitive
    std::vector<Ref<MaterialInstance>> materials;   ///< in the file's order
    std::vector<std::string> material_names;
    Bounds bounds;

    /// Its geometries and textures count in their own registries.
    [[nodiscard]] static std::uint64_t gpu_bytes() { return 0; }
};

} // namespace tessera
