// After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008): faces' tangents are projected onto
// the vertex normal's plane and averaged by angle, with mirrored faces kept apart from the others.

#include "mesh/vertices.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

/// A face with no area in the texture has no hand, and joins either side of a mirror seam.
enum class Hand : std::uint8_t { right, left, none };

struct FaceTangent {
    vec3 along_u{0};
    Hand hand = Hand::none;
};

FaceTangent face_tangent(const MeshData& mesh, std::span<const vec2> uvs, const std::uint32_t* corners) {
    const dvec3 first_edge = dvec3(mesh.positions[corners[1]]) - dvec3(mesh.positions[corners[0]]);
    const dvec3 second_edge = dvec3(mesh.positions[corners[2]]) - dvec3(mesh.positions[corners[0]]);
    const glm::dvec2 first_uv = glm::dvec2(uvs[corners[1]]) - glm::dvec2(uvs[corners[0]]);
    const glm::dvec2 second_uv = glm::dvec2(uvs[corners[2]]) - glm::dvec2(uvs[corners[0]]);
    const double area = (first_uv.x * second_uv.y) - (first_uv.y * second_uv.x);
    if (area == 0) {
        return {};
    }
    // V runs down the image and a normal map's green points up, so an unmirrored face has a negative area.
    return {direction((first_edge * second_uv.y - second_edge * first_uv.y) * std::copysign(1.0, area)),
            area < 0 ? Hand::right : Hand::left};
}

vec3 perpendicular_part(const vec3& vector, const vec3& normal) {
    return vector - normal * glm::dot(normal, vector);
}

/// Copies each vertex that faces of both hands use, so that each hand has its own. Returns each
/// vertex's hand, and appends the copies to `sources`.
std::vector<Hand> split_mirror_seams(std::span<std::uint32_t> indices, std::span<const FaceTangent> faces,
                                     std::vector<std::uint32_t>& sources) {
    std::vector<Hand> hands(sources.size(), Hand::none);
    std::vector<std::uint32_t> twins(sources.size(), no_index);
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        const Hand hand = faces[corner / 3].hand;
        const std::uint32_t vertex = indices[corner];
        if (hands[vertex] == Hand::none) {
            hands[vertex] = hand;
        } else if (hand != Hand::none && hand != hands[vertex]) {
            if (twins[vertex] == no_index) {
                twins[vertex] = static_cast<std::uint32_t>(sources.size());
                sources.push_back(vertex);
                hands.push_back(hand);
            }
            indices[corner] = twins[vertex];
        }
    }
    return hands;
}

} // namespace

void generate_tangents(MeshData& mesh, unsigned uv_set) {
    const std::vector<vec2>& uvs = uv_set == 0 ? mesh.uv0 : mesh.uv1;
    if (mesh.topology != Topology::triangles) {
        throw Error("tangents can be made only for triangles, not for lines or points");
    }
    if (uv_set > 1 || uvs.size() != mesh.positions.size() || mesh.normals.size() != mesh.positions.size()) {
        throw Error(fmt::format("tangents are made from normals and uv{}, and the mesh needs both", uv_set));
    }
    clear_tangents(mesh);
    deduplicate_vertices(mesh); // equal vertices get equal tangents, however they were indexed

    std::vector<FaceTangent> face_tangents(mesh.triangle_count());
    for (std::size_t face = 0; face < face_tangents.size(); ++face) {
        face_tangents[face] = face_tangent(mesh, uvs, &mesh.indices[face * 3]);
    }
    std::vector<std::uint32_t> sources = sequence(mesh.positions.size());
    const std::vector<Hand> hands = split_mirror_seams(mesh.indices, face_tangents, sources);
    gather_vertices(mesh, sources);

    const std::vector<Face> faces = compute_faces(mesh);
    std::vector<vec3> sums(sources.size(), vec3(0));
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const std::uint32_t vertex = mesh.indices[corner];
        sums[vertex] +=
            direction(perpendicular_part(face_tangents[corner / 3].along_u, mesh.normals[vertex])) *
            faces[corner / 3].angles[static_cast<int>(corner % 3)];
    }

    mesh.tangents.resize(sums.size());
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
        const vec3& normal = mesh.normals[vertex];
        const vec3 any_axis = std::abs(normal.x) < 0.9F ? vec3(1, 0, 0) : vec3(0, 0, 1);
        const vec3 tangent = direction(sums[vertex], direction(perpendicular_part(any_axis, normal)));
        mesh.tangents[vertex] = vec4(tangent, hands[vertex] == Hand::left ? -1 : 1);
    }
}

} // namespace tessera
