#pragma once

#include "tessera/assets/mesh.hpp"
#include "tessera/core/log.hpp"

#include <memory_resource>
#include <span>

/// Indexed meshes with normals, tangents and UVs, centred on the origin, with their axis along Y. A size,
/// count or tiling of zero becomes the smallest usable one, with a warning.
namespace tessera::shapes {

/// Lies in XZ and faces +Y.
struct PlaneDesc {
    vec2 size{1};
    uvec2 segments{1};
    vec2 tiling{1}; ///< texture repeats along X and Z
};

struct SphereDesc {
    float radius = 0.5F;
    std::uint32_t segments = 48; ///< around the axis
    std::uint32_t rings = 24;    ///< from pole to pole; there are 2 * segments * (rings - 1) triangles
};

struct CylinderDesc {
    float radius = 0.5F;
    float height = 1;
    std::uint32_t segments = 48;
};

struct TorusDesc {
    float radius = 0.375F; ///< to the middle of the tube
    float tube_radius = 0.125F;
    std::uint32_t segments = 64;
    std::uint32_t tube_segments = 24;
};

struct CapsuleDesc {
    float radius = 0.25F;
    float height = 1; ///< including both caps
    std::uint32_t segments = 48;
    std::uint32_t cap_rings = 12;
};

struct HeightFieldDesc {
    std::span<const float> heights; ///< metres; a row runs along +X, and rows follow each other along +Z
    uvec2 samples{2};
    vec2 size{1};
    vec2 tiling{1};
};

/// A unit square in XY that faces +Z.
[[nodiscard]] MeshData quad();
[[nodiscard]] MeshData plane(const PlaneDesc& desc = {}, const Log& log = log_to_stderr);
/// 24 vertices and 36 indices.
[[nodiscard]] MeshData cube(vec3 size = vec3(1), const Log& log = log_to_stderr);
[[nodiscard]] MeshData sphere(const SphereDesc& desc = {}, const Log& log = log_to_stderr);
[[nodiscard]] MeshData cylinder(const CylinderDesc& desc = {}, const Log& log = log_to_stderr);
/// The tip points along +Y.
[[nodiscard]] MeshData cone(const CylinderDesc& desc = {}, const Log& log = log_to_stderr);
[[nodiscard]] MeshData torus(const TorusDesc& desc = {}, const Log& log = log_to_stderr);
[[nodiscard]] MeshData capsule(const CapsuleDesc& desc = {}, const Log& log = log_to_stderr);
[[nodiscard]] MeshData height_field(const HeightFieldDesc& desc, const Log& log = log_to_stderr);

/// Three indices for each triangle of a polygon, which may be concave. They keep its winding.
/// The result and the work take at most `triangulation_bytes` of `memory` for each corner.
[[nodiscard]] std::pmr::vector<std::uint32_t>
triangulate(std::span<const vec2> outline,
            std::pmr::memory_resource* memory = std::pmr::get_default_resource());
inline constexpr std::size_t triangulation_bytes = 160;

} // namespace tessera::shapes
