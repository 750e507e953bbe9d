#include "clusters/patch.hpp"

#include "clusters/runs.hpp"
#include "mesh/vertices.hpp"
#include "tessera/core/memory.hpp"
#include "tessera/core/parallel.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace tessera {
namespace {

/// Few enough to stay in a core's cache, and enough that the cuts between chunks spoil few clusters.
constexpr std::size_t chunk_triangles = std::size_t{128} * max_cluster_triangles;
constexpr float cone_weight = 0.25F; // how much compactness is given up for narrower cones

/// Fibonacci hashing into a table whose size is a power of two above 1.
std::size_t hash(std::uint32_t vertex, std::size_t table_size) {
    return (vertex * 0x9E3779B97F4A7C15ULL) >> (64 - std::countr_zero(table_size));
}

/// Around the middle of the points' box.
Sphere sphere_around(std::span<const vec3> points) {
    const vec3 center = box_around(points).center();
    double squared_radius = 0;
    for (const vec3& point : points) {
        const dvec3 offset = dvec3(point) - dvec3(center);
        squared_radius = std::max(squared_radius, glm::dot(offset, offset));
    }
    return {center, radius_for(std::sqrt(squared_radius))};
}

/// Leaves the cone open if the normals spread over nearly a hemisphere.
void fit_cone(Cluster& cluster, std::span<const vec3> corners, std::span<const std::uint8_t> triangles) {
    const float scale = 1 / std::max(cluster.bounds.radius, 1e-30F); // keeps the squares of areas in range
    std::array<vec3, max_cluster_triangles> normals;
    std::size_t count = 0;
    vec3 low(1);
    vec3 high(-1);
    for (std::size_t first = 0; first < triangles.size(); first += 3) {
        const vec3& corner = corners[triangles[first]];
        const vec3 area = glm::cross((corners[triangles[first + 1]] - corner) * scale,
                                     (corners[triangles[first + 2]] - corner) * scale);
        if (const float square = glm::dot(area, area); square > 1e-36F) {
            const vec3& normal = normals[count++] = area * (1 / std::sqrt(square));
            low = glm::min(low, normal);
            high = glm::max(high, normal);
        }
    }
    const vec3 axis = direction(low + high);
    float least = count > 0 ? 1 : 0;
    for (const vec3& normal : std::span(normals).first(count)) {
        least = std::min(least, glm::dot(normal, axis));
    }
    if (least > 0.1F) {
        cluster.cone_axis = axis;
        cluster.cone_cutoff = std::sqrt(1 - least * least);
    }
}

/// `triangles` holds three bytes for each, which index `vertices`, which index `positions`.
void add_cluster(ClusteredMesh& result, std::span<const vec3> positions,
                 std::span<const std::uint32_t> vertices, std::span<const std::uint8_t> triangles) {
    std::array<vec3, max_cluster_vertices> places;
    std::ranges::transform(vertices, places.begin(), [&](std::uint32_t vertex) { return positions[vertex]; });
    Cluster cluster{.bounds = sphere_around(std::span(places).first(vertices.size())),
                    .parent = {.error = std::numeric_limits<float>::infinity()},
                    .first_vertex = static_cast<std::uint32_t>(result.vertices.size()),
                    .vertex_count = static_cast<std::uint32_t>(vertices.size()),
                    .first_triangle = static_cast<std::uint32_t>(result.triangles.size()),
                    .triangle_count = static_cast<std::uint32_t>(triangles.size() / 3)};
    fit_cone(cluster, places, triangles);
    cluster.self.bounds = cluster.parent.bounds = cluster.bounds;

    result.clusters.push_back(cluster);
    result.vertices.insert(result.vertices.end(), vertices.begin(), vertices.end());
    result.triangles.resize(cluster.first_triangle + cluster.triangle_count);
    for (std::size_t triangle = 0; triangle < cluster.triangle_count; ++triangle) {
        const uvec3 corners(triangles[triangle * 3], triangles[(triangle * 3) + 1],
                            triangles[(triangle * 3) + 2]);
        result.triangles[cluster.first_triangle + triangle] =
            corners.x | (corners.y << 8U) | (corners.z << 16U);
    }
}

/// Adds a cluster of all the triangles, unless they are too many or have too many vertices.
bool try_add_cluster(ClusteredMesh& result, std::span<const vec3> positions,
                     std::span<const std::uint32_t> indices) {
    std::array<std::uint8_t, std::size_t{3} * max_cluster_triangles> triangles{};
    if (indices.size() > triangles.size()) {
        return false;
    }
    std::array<std::uint32_t, max_cluster_vertices> vertices{};
    std::array<std::uint8_t, 512> numbers{}; // by vertex, with open addressing; 0 is free, else 1 + its place
    std::uint8_t count = 0;
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        std::size_t slot = hash(indices[corner], numbers.size());
        while (numbers[slot] != 0 && vertices[numbers[slot] - 1] != indices[corner]) {
            slot = (slot + 1) % numbers.size();
        }
        if (numbers[slot] == 0) {
            if (count == vertices.size()) {
                return false;
            }
            vertices[count] = indices[corner];
            numbers[slot] = ++count;
        }
        triangles[corner] = static_cast<std::uint8_t>(numbers[slot] - 1);
    }
    add_cluster(result, positions, std::span(vertices).first(count),
                std::span(triangles).first(indices.size()));
    return true;
}

/// Makes a cluster of each run of triangles as they come, and halves runs that have too many vertices.
void add_runs(ClusteredMesh& result, std::span<const vec3> positions,
              std::span<const std::uint32_t> indices) {
    while (!indices.empty()) {
        const std::size_t count = std::min<std::size_t>(indices.size() / 3, max_cluster_triangles);
        if (!try_add_cluster(result, positions, indices.first(count * 3))) {
            add_runs(result, positions, indices.first(count / 2 * 3));
            add_runs(result, positions, indices.first(count * 3).subspan(count / 2 * 3));
        }
        indices = indices.subspan(count * 3);
    }
}

void add_clusters(ClusteredMesh& result, std::span<const vec3> positions,
                  std::span<const std::uint32_t> indices) {
    std::vector<meshopt_Meshlet> meshlets(
        meshopt_buildMeshletsBound(indices.size(), max_cluster_vertices, max_cluster_triangles));
    std::vector<std::uint32_t> vertices(indices.size());
    std::vector<std::uint8_t> triangles(indices.size());
    meshlets.resize(meshopt_buildMeshlets(meshlets.data(), vertices.data(), triangles.data(), indices.data(),
                                          indices.size(), &positions[0].x, positions.size(), sizeof(vec3),
                                          max_cluster_vertices, max_cluster_triangles, cone_weight));
    for (const meshopt_Meshlet& meshlet : meshlets) {
        add_cluster(
            result, positions, std::span(vertices).subspan(meshlet.vertex_offset, meshlet.vertex_count),
            std::span(triangles).subspan(meshlet.triangle_offset, std::size_t{meshlet.triangle_count} * 3));
    }
}

/// Growing a cluster looks at every triangle around its vertices, which is quadratic at the hub of a fan.
bool has_large_fans(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    constexpr std::uint64_t most_mean_neighbours = 100; // a grid has 6
    std::vector<std::uint32_t> uses(vertex_count);
    std::uint64_t pairs = 0;
    for (const std::uint32_t vertex : indices) {
        pairs += uses[vertex]++;
    }
    return pairs * 2 > indices.size() * most_mean_neighbours;
}

} // namespace

Patch make_patch(const MeshData& mesh, std::span<const std::uint32_t> indices) {
    Patch patch;
    patch.indices.reserve(indices.size());
    // Open addressing; an entry for each vertex of the mesh would make the time quadratic.
    std::vector<std::uint32_t> table(std::bit_ceil(indices.size() + (indices.size() / 4) + 2), no_index);
    for (const std::uint32_t vertex : indices) {
        std::size_t slot = hash(vertex, table.size());
        while (table[slot] != no_index && patch.vertices[table[slot]] != vertex) {
            slot = (slot + 1) & (table.size() - 1);
        }
        if (table[slot] == no_index) {
            table[slot] = static_cast<std::uint32_t>(patch.vertices.size());
            patch.vertices.push_back(vertex);
        }
        patch.indices.push_back(table[slot]);
    }
    patch.positions = gather(mesh.positions, patch.vertices);
    return patch;
}

ClusteredMesh split_patch(const Patch& patch, std::span<const std::uint32_t> indices, Split split) {
    ClusteredMesh result;
    if (split == Split::by_place || indices.size() <= std::size_t{3} * max_cluster_triangles ||
        has_large_fans(indices, patch.positions.size())) {
        add_runs(result, patch.positions, in_runs(patch.positions, indices, max_cluster_triangles));
    } else {
        add_clusters(result, patch.positions, indices);
    }
    result.vertices = gather(patch.vertices, result.vertices);
    return result;
}

ClusteredMesh split_mesh(const MeshData& mesh, std::span<const std::uint32_t> indices, Split split) {
    ClusteredMesh result;
    if (try_add_cluster(result, mesh.positions, indices)) {
        return result;
    }
    const std::vector<std::uint32_t> sorted =
        in_runs(mesh.positions, indices, split == Split::by_place ? max_cluster_triangles : chunk_triangles);

    std::vector<ClusteredMesh> parts(divide_up(sorted.size(), chunk_triangles * 3));
    parallel_for(parts.size(), [&](std::size_t part) {
        const std::span rest = std::span(sorted).subspan(part * chunk_triangles * 3);
        const std::span chunk = rest.first(std::min(chunk_triangles * 3, rest.size()));
        if (split == Split::by_place) {
            add_runs(parts[part], mesh.positions, chunk);
        } else {
            const Patch patch = make_patch(mesh, chunk);
            parts[part] = split_patch(patch, patch.indices, split);
        }
    });
    result.triangles = room_for<std::uint32_t>(indices.size() / 3);
    result.vertices = room_for<std::uint32_t>(
        std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                              [](const ClusteredMesh& part) { return part.vertices.size(); }));
    for (const ClusteredMesh& part : parts) {
        append(result, part);
    }
    return result;
}

void append(ClusteredMesh& whole, const ClusteredMesh& part) {
    for (Cluster cluster : part.clusters) {
        cluster.first_vertex += static_cast<std::uint32_t>(whole.vertices.size());
        cluster.first_triangle += static_cast<std::uint32_t>(whole.triangles.size());
        whole.clusters.push_back(cluster);
    }
    whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
    whole.triangles.insert(whole.triangles.end(), part.triangles.begin(), part.triangles.end());
}

} // namespace tessera
