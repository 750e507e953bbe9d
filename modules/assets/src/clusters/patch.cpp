#include "clusters/patch.hpp"

#include "mesh/vertices.hpp"
#include "tessera/core/parallel.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace tessera {
namespace {

/// Few enough to stay in a core's cache, and enough that the cuts between chunks spoil few clusters.
constexpr std::size_t chunk_triangles = std::size_t{128} * max_cluster_triangles;
constexpr float cone_weight = 0.25F; // how much compactness is given up for narrower cones

/// Fibonacci hashing into a table whose size is a power of two above 1.
std::size_t hash(std::uint32_t vertex, std::size_t table_size) {
    return (vertex * 0x9E3779B97F4A7C15ULL) >> (64 - std::countr_zero(table_size));
}

/// `triangles` holds three bytes for each, which index `vertices`, which index `positions`.
void add_cluster(ClusteredMesh& result, std::span<const vec3> positions,
                 std::span<const std::uint32_t> vertices, std::span<const std::uint8_t> triangles) {
    const meshopt_Bounds bounds =
        meshopt_computeMeshletBounds(vertices.data(), triangles.data(), triangles.size() / 3, &positions[0].x,
                                     positions.size(), sizeof(vec3));
    Cluster cluster{.bounds = {positions[vertices[0]], 0},
                    .parent = {.error = std::numeric_limits<float>::infinity()},
                    .first_vertex = static_cast<std::uint32_t>(result.vertices.size()),
                    .vertex_count = static_cast<std::uint32_t>(vertices.size()),
                    .first_triangle = static_cast<std::uint32_t>(result.triangles.size()),
                    .triangle_count = static_cast<std::uint32_t>(triangles.size() / 3)};
    // meshoptimizer skips triangles whose area is zero as a float, and with none left it has no answer.
    if (bounds.radius > 0 && std::isfinite(bounds.radius)) {
        cluster.bounds.center = {bounds.center[0], bounds.center[1], bounds.center[2]};
        cluster.cone_axis = {bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2]};
        cluster.cone_cutoff = bounds.cone_cutoff;
    }
    double squared_radius = 0;
    for (const std::uint32_t vertex : vertices) {
        const dvec3 offset = dvec3(positions[vertex]) - dvec3(cluster.bounds.center);
        squared_radius = std::max(squared_radius, glm::dot(offset, offset));
    }
    cluster.bounds.radius = radius_for(std::sqrt(squared_radius));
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

struct PlacedTriangle {
    vec3 place;
    std::uint32_t triangle;
};

/// Reorders triangles so that each run of `run` lies together, by halving along the longest axis.
void sort_into_runs(std::span<PlacedTriangle> triangles, std::size_t run) {
    if (triangles.size() <= run) {
        return;
    }
    vec3 low = triangles[0].place;
    vec3 high = low;
    for (const PlacedTriangle& triangle : triangles) {
        low = glm::min(low, triangle.place);
        high = glm::max(high, triangle.place);
    }
    const vec3 size = high - low;
    const int longer = size.x >= size.y ? 0 : 1;
    const int axis = size[longer] >= size.z ? longer : 2;
    const std::size_t half = divide_up(triangles.size(), run) / 2 * run;
    std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const PlacedTriangle& triangle) { return triangle.place[axis]; });
    const std::array halves{triangles.first(half), triangles.subspan(half)};
    parallel_ranges(2, triangles.size() > chunk_triangles ? 1 : 2, [&](std::size_t begin, std::size_t end) {
        for (std::size_t side = begin; side < end; ++side) {
            sort_into_runs(halves[side], run);
        }
    });
}

/// The same triangles, in an order in which each run of `run` lies together.
std::vector<std::uint32_t> in_runs(std::span<const vec3> positions, std::span<const std::uint32_t> indices,
                                   std::size_t run) {
    std::vector<PlacedTriangle> triangles(indices.size() / 3);
    parallel_ranges(triangles.size(), chunk_triangles, [&](std::size_t begin, std::size_t end) {
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            const auto third = [&](std::size_t corner) {
                return positions[indices[(triangle * 3) + corner]] * (1.0F / 3);
            };
            triangles[triangle] = {third(0) + third(1) + third(2), static_cast<std::uint32_t>(triangle)};
        }
    });
    sort_into_runs(triangles, run);
    std::vector<std::uint32_t> sorted(indices.size());
    parallel_ranges(triangles.size(), chunk_triangles, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            std::copy_n(&indices[std::size_t{triangles[index].triangle} * 3], 3, &sorted[index * 3]);
        }
    });
    return sorted;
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
