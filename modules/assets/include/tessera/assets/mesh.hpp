#pragma once

#include "tessera/core/math.hpp"

#include <vector>

namespace tessera {

/// Triangles, counter-clockwise seen from the front. Each attribute is empty or as long as `positions`.
struct MeshData {
    std::vector<vec3> positions;
    std::vector<vec3> normals;  ///< without them the mesh is shaded flat
    std::vector<vec4> tangents; ///< as in glTF: bitangent = cross(normal, xyz) * w
    std::vector<vec2> uv0;      ///< (0, 0) is an image's top-left corner
    std::vector<vec2> uv1;
    std::vector<vec4> colors;           ///< linear, straight alpha
    std::vector<std::uint32_t> indices; ///< without them every three vertices make a triangle

    [[nodiscard]] std::size_t triangle_count() const {
        return (indices.empty() ? positions.size() : indices.size()) / 3;
    }
};

/// Throws an Error that says which rule is broken: attribute lengths, whole triangles, indices in range,
/// finite values. The other functions here expect a mesh that passes.
void validate(const MeshData& mesh);

[[nodiscard]] Bounds compute_bounds(const MeshData& mesh);

/// Merges vertices that are equal in every attribute, in linear time, and indexes the mesh.
void deduplicate_vertices(MeshData& mesh);

/// Replaces the normals. Faces that meet at a position are smoothed together unless they differ by more
/// than the crease angle; vertices are split where needed.
void generate_normals(MeshData& mesh, float crease_degrees = 180);

/// Replaces the tangents, following MikkTSpace's conventions, from the normals and one UV set. Vertices
/// on a mirror seam are split.
void generate_tangents(MeshData& mesh, unsigned uv_set = 0);

} // namespace tessera
