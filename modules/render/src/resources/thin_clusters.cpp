#include "resources/thin_clusters.hpp"

#include <algorithm>

namespace tessera::render {

ClusteredMesh build_thin_clusters(const MeshData& mesh) {
    const std::uint32_t corners = corner_count(mesh.topology);
    const std::size_t per_cluster = max_cluster_vertices / corners;
    ClusteredMesh result;
    for (std::size_t first = 0; first < mesh.element_count(); first += per_cluster) {
        const auto count = static_cast<std::uint32_t>(std::min(per_cluster, mesh.element_count() - first));
        Bounds box;
        for (std::size_t corner = first * corners; corner < (first + count) * corners; ++corner) {
            result.vertices.push_back(mesh.indices.empty() ? static_cast<std::uint32_t>(corner)
                                                           : mesh.indices[corner]);
            box.include(dvec3(mesh.positions[result.vertices.back()]));
        }
        for (std::uint32_t element = 0; element < count; ++element) {
            const std::uint32_t last = (element + 1) * corners - 1;
            result.triangles.push_back(element * corners | last << 8U | last << 16U);
        }
        const Sphere bounds{box.center(), static_cast<float>(glm::length(box.size()) / 2)};
        result.clusters.push_back({.bounds = bounds,
                                   .self = {bounds},
                                   .parent = {bounds, std::numeric_limits<float>::infinity()},
                                   .first_vertex = static_cast<std::uint32_t>(first * corners),
                                   .vertex_count = count * corners,
                                   .first_triangle = static_cast<std::uint32_t>(first),
                                   .triangle_count = count});
    }
    if (!result.clusters.empty()) {
        result.level_sizes = {static_cast<std::uint32_t>(result.clusters.size())};
    }
    return result;
}

} // namespace tessera::render
