#include "clusters/simplify.hpp"

#include "mesh/vertices.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

// meshoptimizer counts a change in an attribute as change * weight * the size of the triangles around it.
constexpr float normal_weight = 0.25F;
constexpr float color_weight = 1;
constexpr float max_uv_weight = 100; // for UVs that only pick colours from a palette
constexpr float triangles_per_collapse = 12;

/// A level that keeps more of the triangles than this costs more memory than it saves time.
constexpr double most_kept = 0.85;

/// The weight at which a texture that slides over the surface counts as the distance that it slid.
float uv_weight(const std::vector<vec2>& uvs, const Patch& patch, std::span<const std::uint32_t> indices) {
    double twice_area = 0;
    for (std::size_t corner = 0; !uvs.empty() && corner < indices.size(); corner += 3) {
        const auto uv = [&](std::size_t offset) {
            return glm::dvec2(uvs[patch.vertices[indices[corner + offset]]]);
        };
        const glm::dvec2 first = uv(1) - uv(0);
        const glm::dvec2 second = uv(2) - uv(0);
        twice_area += std::abs((first.x * second.y) - (first.y * second.x));
    }
    const double area = twice_area / 2 * 3 / static_cast<double>(indices.size()) * triangles_per_collapse;
    return area > 0 ? std::min(static_cast<float>(1 / std::sqrt(area)), max_uv_weight) : max_uv_weight;
}

/// The side of a square with twice the area of the average triangle.
float triangle_size(const Patch& patch, std::span<const std::uint32_t> indices) {
    double twice_area = 0;
    for (std::size_t corner = 0; corner < indices.size(); corner += 3) {
        const auto position = [&](std::size_t offset) {
            return dvec3(patch.positions[indices[corner + offset]]);
        };
        twice_area += glm::length(glm::cross(position(1) - position(0), position(2) - position(0)));
    }
    return static_cast<float>(std::sqrt(twice_area * 3 / static_cast<double>(indices.size())));
}

/// The patch's attributes, interleaved, with a weight for each float of a vertex.
struct Attributes {
    std::vector<float> values;
    std::vector<float> weights;
};

Attributes interleave(const MeshData& mesh, const Probes& probes, const Patch& patch,
                      std::span<const std::uint32_t> indices) {
    Attributes result;
    const auto weigh = [&]<typename Vector>(const std::vector<Vector>& values, float weight) {
        result.weights.insert(result.weights.end(), values.empty() ? 0 : Vector::length(), weight);
    };
    weigh(mesh.normals, normal_weight);
    weigh(mesh.uv0, uv_weight(mesh.uv0, patch, indices));
    weigh(mesh.uv1, uv_weight(mesh.uv1, patch, indices));
    weigh(mesh.colors, color_weight);
    // As with UVs, a vertex that would have moved elsewhere counts as that distance.
    const float size =
        probes.empty() ? 0 : triangle_size(patch, indices) * std::sqrt(triangles_per_collapse / 2);
    for (const std::vector<vec3>& moves : probes) {
        weigh(moves, size > 0 ? 1 / size : 0);
    }

    result.values.reserve(result.weights.size() * patch.vertices.size());
    for (const std::uint32_t vertex : patch.vertices) {
        const auto copy = [&]<typename Vector>(const std::vector<Vector>& values) {
            for (int axis = 0; !values.empty() && axis < Vector::length(); ++axis) {
                result.values.push_back(values[vertex][axis]);
            }
        };
        copy(mesh.normals);
        copy(mesh.uv0);
        copy(mesh.uv1);
        copy(mesh.colors);
        std::ranges::for_each(probes, copy);
    }
    return result;
}

/// Marks where the texture jumps or mirrors. Hard edges and steps in colour are left to the error metric,
/// or a flat-shaded mesh could not be simplified at all. Returns whether there is any such seam.
bool protect_texture_seams(const MeshData& mesh, const Patch& patch, std::span<std::uint8_t> flags) {
    if (mesh.uv0.empty() && mesh.uv1.empty()) {
        return false;
    }
    bool any = false;
    const std::vector<std::uint32_t> firsts = first_equal_positions(patch.positions);
    for (std::size_t vertex = 0; vertex < firsts.size(); ++vertex) {
        const std::uint32_t own = patch.vertices[vertex];
        const std::uint32_t first = patch.vertices[firsts[vertex]];
        const auto differ = [&](const std::vector<vec2>& uvs) {
            return !uvs.empty() && uvs[own] != uvs[first];
        };
        if (own != first && (differ(mesh.uv0) || differ(mesh.uv1) ||
                             (!mesh.tangents.empty() && mesh.tangents[own].w != mesh.tangents[first].w))) {
            flags[vertex] |= meshopt_SimplifyVertex_Protect;
            any = true;
        }
    }
    return any;
}

std::optional<Simplified> collapse_edges(const Patch& patch, std::span<const std::uint32_t> indices,
                                         const Attributes& attributes, std::span<const std::uint8_t> flags,
                                         float most_error) {
    Simplified result{std::vector<std::uint32_t>(indices.size())};
    result.indices.resize(meshopt_simplifyWithAttributes(
        result.indices.data(), indices.data(), indices.size(), &patch.positions[0].x, patch.positions.size(),
        sizeof(vec3), attributes.values.data(), attributes.weights.size() * sizeof(float),
        attributes.weights.data(), attributes.weights.size(), flags.data(), indices.size() / 6 * 3,
        most_error, meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &result.appearance_error));
    const double kept = static_cast<double>(result.indices.size()) / static_cast<double>(indices.size());
    if (kept == 0 || kept > most_kept || !std::isfinite(result.appearance_error)) {
        return std::nullopt;
    }
    return result;
}

} // namespace

std::optional<Simplified> simplify(const MeshData& mesh, const Probes& probes, const Patch& patch,
                                   std::span<const std::uint32_t> indices,
                                   std::span<const std::uint8_t> locked) {
    static_assert(meshopt_SimplifyVertex_Lock == 1);
    const Attributes attributes = interleave(mesh, probes, patch, indices);
    std::vector<std::uint8_t> with_seams(locked.begin(), locked.end());
    if (protect_texture_seams(mesh, patch, with_seams)) {
        const float most_error = triangle_size(patch, indices) / 2;
        if (auto result = collapse_edges(patch, indices, attributes, with_seams, most_error)) {
            return result;
        }
    }
    // Once seams could only be kept by wrecking the shape they go too, and the error pays for the smear.
    return collapse_edges(patch, indices, attributes, locked, std::numeric_limits<float>::max());
}

} // namespace tessera
