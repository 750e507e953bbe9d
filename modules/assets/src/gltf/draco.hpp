#pragma once

#include "gltf/accessor.hpp"

namespace tessera::gltf {

/// A primitive's KHR_draco_mesh_compression, which may be missing.
[[nodiscard]] inline Json draco_extension(const Json& primitive) {
    return primitive["extensions"]["KHR_draco_mesh_compression"];
}

/// What a Draco stream holds.
struct DracoMesh {
    struct Attribute {
        std::uint32_t id = 0;
        std::vector<std::byte> bytes;
        std::size_t components = 0;
        ComponentType component_type = single_float;
    };

    std::size_t vertex_count = 0;
    std::vector<std::uint32_t> indices; ///< a list of triangles, in range
    std::vector<Attribute> attributes;

    /// Those of the attribute that `id` names. They refer to this mesh.
    [[nodiscard]] Accessor::Elements elements(const Json& id) const;
};

/// Refuses a stream that holds much more than the primitive declares, which is what the limits have passed.
[[nodiscard]] DracoMesh decode_draco(const Document& document, const Json& primitive);

} // namespace tessera::gltf
