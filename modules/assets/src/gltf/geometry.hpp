#pragma once

#include "gltf/parts.hpp"

namespace tessera::gltf {

/// What a primitive's JSON says of its size.
struct PrimitiveSize {
    std::uint64_t vertices = 0;
    std::uint64_t elements = 0; ///< triangles, lines or points; 0 if there is nothing to draw
    std::uint64_t influences = 0;
    std::uint64_t deformation_bytes_per_vertex = 0;
};

[[nodiscard]] PrimitiveSize measure_primitive(const Document& document, const Json& primitive);

/// An indexed mesh with no unused vertex. The primitive must have elements.
[[nodiscard]] MeshData read_geometry(const Document& document, const Json& primitive,
                                     const UvSources& uv_sources);

} // namespace tessera::gltf
