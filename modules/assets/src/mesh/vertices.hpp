#pragma once

#include "tessera/assets/mesh.hpp"
#include "tessera/core/memory.hpp"

#include <array>
#include <span>

/// Steps that the mesh tools, the loaders and the cluster builder share.
namespace tessera {

inline constexpr std::uint32_t no_index = ~0U;

/// Calls `visit(name, values)` for each attribute with one value for a vertex: all but the skin's.
/// This is the one list of them.
template <typename Mesh, typename Visit>
void for_each_attribute(Mesh& mesh, const Visit& visit) {
    visit("positions", mesh.positions);
    visit("normals", mesh.normals);
    visit("tangents", mesh.tangents);
    visit("uv0", mesh.uv0);
    visit("uv1", mesh.uv1);
    visit("colors", mesh.colors);
    for (auto& target : mesh.morph_targets) {
        visit("morph positions", target.positions);
        visit("morph normals", target.normals);
        visit("morph tangents", target.tangents);
    }
}

template <typename T>
[[nodiscard]] std::vector<T> gather(const std::vector<T>& values, std::span<const std::uint32_t> indices) {
    std::vector<T> result = zeros<T>(indices.size());
    for (std::size_t index = 0; index < indices.size(); ++index) {
        result[index] = values[indices[index]];
    }
    return result;
}

/// The entries of `joints` or `weights` that belong to one vertex.
template <typename T>
[[nodiscard]] std::span<const T> influences_of(const MeshData& mesh, const std::vector<T>& values,
                                               std::size_t vertex) {
    return std::span(values).subspan(vertex * mesh.influences, mesh.influences);
}

[[nodiscard]] Bounds box_around(std::span<const vec3> positions);

/// 0, 1, 2 and so on.
[[nodiscard]] std::vector<std::uint32_t> sequence(std::size_t count);

/// Makes vertex i a copy of what was vertex `sources[i]`. The indices are left to the caller.
void gather_vertices(MeshData& mesh, std::span<const std::uint32_t> sources);

/// For each vertex, the first one that equals it in every attribute.
[[nodiscard]] std::vector<std::uint32_t> first_equal_vertices(const MeshData& mesh);

/// For each vertex, the first one at the same position.
[[nodiscard]] std::vector<std::uint32_t> first_equal_positions(std::span<const vec3> positions);

/// Keeps the order of those that remain.
void remove_unused_vertices(MeshData& mesh);

/// Those of morph targets too.
void clear_tangents(MeshData& mesh);

/// Of unit length, or `fallback` if the vector has no direction. Doubles keep the square in range.
[[nodiscard]] inline vec3 direction(const dvec3& vector, const vec3& fallback = vec3(0)) {
    const double length = glm::length(vector);
    return length > 0 ? vec3(vector * (1 / length)) : fallback;
}

/// What a triangle adds to the normals and tangents at its corners.
struct Face {
    vec3 normal{0}; ///< zero if the triangle has no area
    vec3 angles{0}; ///< radians; as weights they make the result independent of how polygons were split

    Face() = default;
    Face(const dvec3& a, const dvec3& b, const dvec3& c);
};

/// One for each triangle of an indexed mesh. Lines and points have none.
[[nodiscard]] std::vector<Face> compute_faces(const MeshData& mesh);

/// A normal for each vertex of an indexed mesh, averaged over all vertices with the same entry in `groups`.
/// The entries are vertex indices.
[[nodiscard]] std::vector<vec3> smooth_normals(const MeshData& mesh, std::span<const std::uint32_t> groups);

/// Brings normals that came from a file to unit length, and computes those that are zero.
void repair_normals(MeshData& mesh);

} // namespace tessera
