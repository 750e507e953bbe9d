#pragma once

#include "tessera/core/math.hpp"

#include <vector>

namespace tessera {

enum class Topology : std::uint8_t { triangles, lines, points };

/// The vertices in each triangle, line or point.
[[nodiscard]] constexpr std::uint32_t corner_count(Topology topology) {
    return 3 - static_cast<std::uint32_t>(topology);
}

/// What is added to each vertex at a weight of 1. Each list is empty or as long as the mesh's `positions`.
struct MorphTarget {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec3> tangents;
};

/// A list of triangles, counter-clockwise seen from the front, or of lines or points. Each attribute is
/// empty or as long as `positions`.
struct MeshData {
    std::vector<vec3> positions;
    std::vector<vec3> normals;  ///< without them triangles are shaded flat
    std::vector<vec4> tangents; ///< as in glTF: bitangent = cross(normal, xyz) * w
    std::vector<vec2> uv0;      ///< (0, 0) is an image's top-left corner
    std::vector<vec2> uv1;
    std::vector<vec4> colors;           ///< linear, straight alpha
    std::vector<std::uint32_t> indices; ///< without them the vertices are taken in order
    Topology topology = Topology::triangles;

    std::uint32_t influences = 0;           ///< joints for each vertex; 0 if the mesh is not skinned
    std::vector<std::uint16_t> joints;      ///< `influences` for each vertex: indices into a skin's joints
    std::vector<float> weights;             ///< one for each entry of `joints`; a vertex's add up to 1
    std::vector<MorphTarget> morph_targets; ///< applied before the skin

    /// The number of triangles, lines or points.
    [[nodiscard]] std::size_t element_count() const {
        return (indices.empty() ? positions.size() : indices.size()) / corner_count(topology);
    }
    [[nodiscard]] std::size_t triangle_count() const {
        return topology == Topology::triangles ? element_count() : 0;
    }
    [[nodiscard]] bool deforms() const { return influences > 0 || !morph_targets.empty(); }
};

/// Throws an Error that says which rule is broken: attribute lengths, whole triangles or lines, indices in
/// range, finite values, skin weights that add up to 1. The other functions here expect a mesh that passes.
void validate(const MeshData& mesh);

/// Of the mesh as it is stored, with no skin or morph target applied.
[[nodiscard]] Bounds compute_bounds(const MeshData& mesh);

/// Merges vertices that are equal in every attribute, in linear time, and indexes the mesh.
void deduplicate_vertices(MeshData& mesh);

/// Replaces the normals of triangles. Faces that meet at a position are smoothed together unless they differ
/// by more than the crease angle; vertices are split where needed.
void generate_normals(MeshData& mesh, float crease_degrees = 180);

/// Replaces the tangents of triangles, following MikkTSpace's conventions, from the normals and one UV set.
/// Vertices on a mirror seam are split.
void generate_tangents(MeshData& mesh, unsigned uv_set = 0);

} // namespace tessera
