#include "clusters/runs.hpp"
#include "fixtures.hpp"
#include "tessera/assets/clusters.hpp"
#include "tessera/assets/shapes.hpp"

#include <algorithm>

namespace tessera::test {
namespace {

using Key = std::array<float, 9>;

std::vector<Triangle> triangles_in(const MeshData& mesh, const ClusteredMesh& built, const Cluster& cluster) {
    std::vector<Triangle> triangles(cluster.triangle_count);
    for (std::uint32_t corner = 0; corner < cluster.triangle_count * 3; ++corner) {
        const std::uint32_t local =
            (built.triangles[cluster.first_triangle + (corner / 3)] >> (corner % 3 * 8)) & 255U;
        triangles[corner / 3][corner % 3] = mesh.positions[built.vertices[cluster.first_vertex + local]];
    }
    return triangles;
}

/// What a renderer draws when it accepts an error of `base` plus `per_metre` of the distance from `eye`.
std::vector<Triangle> cut(const MeshData& mesh, const ClusteredMesh& built, float base, float per_metre = 0,
                          const vec3& eye = vec3(0)) {
    const auto accepted = [&](const LodError& lod) {
        return lod.error <=
               base + (per_metre * std::max(glm::distance(eye, lod.bounds.center) - lod.bounds.radius, 0.0F));
    };
    std::vector<Triangle> triangles;
    for (const Cluster& cluster : built.clusters) {
        if (accepted(cluster.self) && !accepted(cluster.parent)) {
            std::ranges::copy(triangles_in(mesh, built, cluster), std::back_inserter(triangles));
        }
    }
    return triangles;
}

std::vector<Key> sorted(const std::vector<Triangle>& triangles) {
    std::vector<Key> keys;
    keys.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles) {
        keys.push_back({a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
    }
    std::ranges::sort(keys);
    return keys;
}

/// Closed means that each edge is run along as often in one direction as in the other.
bool is_closed(const std::vector<Triangle>& triangles) {
    std::vector<Triangle> forwards;
    std::vector<Triangle> backwards;
    for (const Triangle& triangle : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            forwards.push_back({triangle[corner], triangle[(corner + 1) % 3], vec3(0)});
            backwards.push_back({triangle[(corner + 1) % 3], triangle[corner], vec3(0)});
        }
    }
    return sorted(forwards) == sorted(backwards);
}

template <typename Distance>
float farthest(const std::vector<Triangle>& triangles, const Distance& distance) {
    float result = 0;
    for (const auto& [a, b, c] : triangles) {
        for (const vec3& point : {(a + b + c) / 3.0F, (a + b) / 2.0F, (b + c) / 2.0F, (c + a) / 2.0F,
                                  (a + a + b + c) / 4.0F, (a + b + b + c) / 4.0F, (a + b + c + c) / 4.0F}) {
            result = std::max(result, std::abs(distance(point)));
        }
    }
    return result;
}

template <typename Distance>
void expect_honest_errors(const MeshData& mesh, const Distance& distance) {
    const ClusteredMesh built = build_clusters(mesh);
    const float tessellation = farthest(triangles_of(mesh), distance);
    for (const Cluster& cluster : built.clusters) {
        ASSERT_LE(farthest(triangles_in(mesh, built, cluster), distance), cluster.self.error + tessellation);
    }
    EXPECT_LT(cut(mesh, built, 1e9F).size(), 32);
}

MeshData unindexed(const MeshData& mesh) {
    MeshData result;
    for (const Triangle& triangle : triangles_of(mesh)) {
        result.positions.insert(result.positions.end(), triangle.begin(), triangle.end());
    }
    return result;
}

void add(MeshData& soup, const MeshData& part, const vec3& offset) {
    for (const vec3& position : unindexed(part).positions) {
        soup.positions.push_back(position + offset);
    }
}

TEST(Clusters, HoldEachTriangleOnceWithinTheLimits) {
    MeshData faceted = shapes::sphere();
    generate_normals(faceted, 0);
    for (const MeshData& mesh :
         {shapes::cube(), shapes::sphere({1, 130, 66}), faceted, unindexed(shapes::torus())}) {
        for (const bool with_lods : {false, true}) {
            const ClusteredMesh built = build_clusters(mesh, with_lods);
            EXPECT_EQ(sorted(cut(mesh, built, 0)), sorted(triangles_of(mesh)));
            EXPECT_EQ(built.level_sizes.size() > 1, with_lods && mesh.triangle_count() > 12);
            for (const Cluster& cluster : built.clusters) {
                EXPECT_LE(cluster.vertex_count, max_cluster_vertices);
                EXPECT_LE(cluster.triangle_count, max_cluster_triangles);
            }
        }
    }
    EXPECT_TRUE(build_clusters({}).clusters.empty());
}

TEST(Clusters, SpheresAndConesAreSafeAndUseful) {
    const MeshData mesh = shapes::sphere({1, 128, 64});
    const vec3 eye(3, 4, 5);
    for (const bool with_lods : {false, true}) {
        const ClusteredMesh built = build_clusters(mesh, with_lods);
        std::uint32_t culled = 0;
        for (const Cluster& cluster : built.clusters) {
            const vec3 offset = cluster.bounds.center - eye;
            const bool away = glm::dot(offset, cluster.cone_axis) >=
                              (cluster.cone_cutoff * glm::length(offset)) + cluster.bounds.radius;
            culled += away ? 1 : 0;
            for (const Triangle& triangle : triangles_in(mesh, built, cluster)) {
                ASSERT_TRUE(!away || glm::dot(area_vector(triangle), triangle[0] - eye) >= 0);
                ASSERT_LE(glm::distance(triangle[1], cluster.bounds.center), cluster.bounds.radius);
            }
        }
        EXPECT_GT(culled, built.level_sizes[0] / 4);
    }
}

TEST(Clusters, EveryViewpointGetsAClosedSurface) {
    const MeshData mesh = shapes::torus({1, 0.3F, 256, 80});
    const ClusteredMesh built = build_clusters(mesh);
    for (const Cluster& cluster : built.clusters) {
        ASSERT_GE(cluster.parent.error, cluster.self.error);
        ASSERT_LE(glm::distance(cluster.parent.bounds.center, cluster.self.bounds.center) +
                      cluster.self.bounds.radius,
                  cluster.parent.bounds.radius);
    }
    for (const float per_metre : {0.01F, 0.05F, 0.5F}) {
        const std::vector<Triangle> triangles = cut(mesh, built, 0.003F, per_metre, {1.5, 0, 0});
        EXPECT_LT(triangles.size(), mesh.triangle_count() / 2);
        EXPECT_TRUE(is_closed(triangles));
    }
}

TEST(Clusters, ErrorsBoundTheDistanceFromTheTrueSurface) {
    const auto from_sphere = [](const vec3& point) { return glm::length(point) - 100; };
    MeshData faceted = shapes::sphere({100, 64, 32});
    generate_normals(faceted, 0);
    expect_honest_errors(faceted, from_sphere);
    expect_honest_errors(shapes::sphere({100, 32, 33}), from_sphere);
    expect_honest_errors(unindexed(shapes::sphere({100, 160, 80})), from_sphere);
    expect_honest_errors(shapes::torus({0.01F, 0.003F, 128, 48}), [](const vec3& point) {
        return std::hypot(std::hypot(point.x, point.z) - 0.01F, point.y) - 0.003F;
    });
}

TEST(Clusters, ThinAndSmallPartsOutlastTheirSize) {
    MeshData mesh = unindexed(shapes::sphere({1, 96, 48}));
    add(mesh, shapes::cylinder({0.001F, 2, 8}), {0, 2, 0});
    add(mesh, shapes::sphere({0.01F, 8, 4}), {2, 0, 0});
    const ClusteredMesh built = build_clusters(mesh);
    for (const float error : {0.003F, 0.01F, 0.03F, 0.1F, 0.3F, 0.9F}) {
        Bounds bounds;
        for (const Triangle& triangle : cut(mesh, built, error)) {
            std::ranges::for_each(triangle, [&](const vec3& corner) { bounds.include(corner); });
        }
        EXPECT_TRUE(near(bounds.max, compute_bounds(mesh).max, error));
    }
}

TEST(Clusters, PaintedDetailCountsAsError) {
    MeshData mesh = shapes::plane({.segments = {32, 32}});
    EXPECT_LT(cut(mesh, build_clusters(mesh), 0.001F).size(), 32);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        mesh.colors.emplace_back(vertex * vertex % 7 < 2 ? 1.0F : 0.0F);
    }
    EXPECT_GT(cut(mesh, build_clusters(mesh), 0.001F).size(), 1000);
}

TEST(Clusters, AMorphTargetKeepsTheVerticesThatShapeIt) {
    MeshData mesh = shapes::plane({.segments = {32, 32}});
    MeshData morphed = mesh;
    MorphTarget& bump = mesh.morph_targets.emplace_back();
    for (vec3& position : morphed.positions) {
        position += bump.positions.emplace_back(0, std::max(0.2F - glm::length(position), 0.0F), 0);
    }
    const ClusteredMesh built = build_clusters(mesh);
    for (const float error : {0.005F, 0.02F, 0.1F}) {
        const std::vector<Triangle> triangles = cut(morphed, built, error);
        EXPECT_LT(triangles.size(), 600);
        float peak = 0;
        for (const auto& [a, b, c] : triangles) {
            peak = std::max({peak, a.y, b.y, c.y});
        }
        EXPECT_GE(peak, 0.2F - error);
    }
}

TEST(Clusters, ASkinKeepsTheVerticesThatItBendsAt) {
    MeshData mesh = shapes::plane({.segments = {32, 32}});
    MeshData bent = mesh;
    mesh.influences = 2;
    for (vec3& position : bent.positions) {
        const float weight = std::clamp((position.x * 4) + 0.5F, 0.0F, 1.0F);
        mesh.joints.insert(mesh.joints.end(), {0, 1});
        mesh.weights.insert(mesh.weights.end(), {1 - weight, weight});
        position.y = weight * position.x / 2;
    }
    const std::vector<Triangle> triangles = cut(bent, build_clusters(mesh), 0.005F);
    EXPECT_LT(triangles.size(), 600);
    EXPECT_LT(farthest(triangles,
                       [](const vec3& point) {
                           return point.y - (std::clamp((point.x * 4) + 0.5F, 0.0F, 1.0F) * point.x / 2);
                       }),
              0.015F);
}

TEST(Clusters, CoarseSpheresAreEvenAndClosed) {
    const MeshData mesh = shapes::sphere({1, 32, 33});
    const std::vector<Triangle> triangles = cut(mesh, build_clusters(mesh), 0.09F);
    EXPECT_LE(triangles.size(), 128);
    EXPECT_TRUE(is_closed(triangles));
}

TEST(Clusters, AHugeFanKeepsItsArea) {
    constexpr std::uint32_t count = 8000;
    MeshData fan{.positions = {vec3(0)}};
    for (std::uint32_t index = 0; index < count; ++index) {
        const float angle = glm::radians(360.0F * static_cast<float>(index) / count);
        fan.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
        fan.indices.insert(fan.indices.end(), {0, index + 1, ((index + 1) % count) + 1});
    }
    const std::vector<Triangle> triangles = cut(fan, build_clusters(fan), 0.01F);
    float area = 0;
    std::ranges::for_each(triangles, [&](const Triangle& triangle) { area += area_vector(triangle).z; });
    EXPECT_LT(triangles.size(), 200);
    EXPECT_NEAR(area, 3.1416, 2 * 3.1416 * 0.01);
}

TEST(Clusters, DegenerateMeshesGetFiniteBounds) {
    const MeshData mesh{.positions = std::vector<vec3>(30'000, vec3(1, 2, 3))};
    const ClusteredMesh built = build_clusters(mesh);
    EXPECT_EQ(cut(mesh, built, 0).size(), 10'000);
    EXPECT_EQ(built.clusters.back().bounds.center, vec3(1, 2, 3));
}

TEST(Clusters, ShuffledTrianglesAreCutIntoExactRunsAlongALine) {
    constexpr std::uint32_t count = 40 * max_cluster_triangles;
    for (const std::uint32_t at_one_place : {1U, max_cluster_triangles, count}) {
        std::vector<vec3> positions;
        std::vector<std::uint32_t> indices;
        for (std::uint32_t index = 0; index < count; ++index) {
            positions.emplace_back(index / at_one_place, 0, 0);
            indices.insert(indices.end(), 3, index * 2999 % count);
        }
        std::vector<std::uint32_t> sorted = in_runs(positions, indices, max_cluster_triangles);
        for (std::uint32_t corner = 0; corner < 3 * count && at_one_place < count; ++corner) {
            ASSERT_EQ(sorted[corner] / max_cluster_triangles, corner / 3 / max_cluster_triangles);
        }
        std::ranges::sort(sorted);
        std::ranges::sort(indices);
        EXPECT_TRUE(sorted == indices);
    }
}

TEST(Clusters, AreTheSameEveryTime) {
    const MeshData mesh = shapes::sphere({1, 256, 128});
    const ClusteredMesh first = build_clusters(mesh);
    const ClusteredMesh second = build_clusters(mesh);
    EXPECT_EQ(bytes_of(first.clusters), bytes_of(second.clusters));
    EXPECT_EQ(first.vertices, second.vertices);
    EXPECT_EQ(first.triangles, second.triangles);
}

} // namespace
} // namespace tessera::test
