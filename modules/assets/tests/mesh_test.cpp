#include "fixtures.hpp"
#include "tessera/assets/shapes.hpp"

#include <numbers>

namespace tessera::test {
namespace {

constexpr double pi = std::numbers::pi;

double volume(const MeshData& mesh) {
    double sum = 0;
    for (const Triangle& triangle : triangles_of(mesh)) {
        sum += glm::dot(area_vector(triangle), triangle[0]) / 3;
    }
    return sum;
}

TEST(Mesh, ValidationNamesTheBrokenRule) {
    const auto broken = [](auto change) {
        return [change] {
            MeshData mesh = shapes::quad();
            change(mesh);
            validate(mesh);
        };
    };
    EXPECT_THAT(broken([](MeshData& mesh) { mesh.uv0.pop_back(); }), throws_error("4 positions but 3 uv0"));
    EXPECT_THAT(broken([](MeshData& mesh) { mesh.indices.pop_back(); }), throws_error("5 indices"));
    EXPECT_THAT(broken([](MeshData& mesh) { mesh.indices.clear(); }), throws_error("4 positions"));
    EXPECT_THAT(broken([](MeshData& mesh) { mesh.indices[0] = 4; }), throws_error("index 4"));
    EXPECT_THAT(broken([](MeshData& mesh) { mesh.normals[2].y = NAN; }), throws_error("normals[2]"));
}

TEST(Mesh, DeduplicationComparesEveryAttribute) {
    MeshData cube = shapes::cube();
    deduplicate_vertices(cube);
    EXPECT_EQ(cube.positions.size(), 24);

    MeshData corners{.positions = cube.positions, .indices = cube.indices};
    deduplicate_vertices(corners);
    EXPECT_EQ(corners.positions.size(), 8);
    EXPECT_EQ(triangles_of(corners), triangles_of(cube));
}

TEST(Mesh, NormalsFollowTheCreaseAngle) {
    const MeshData cube = shapes::cube();
    MeshData mesh{.positions = cube.positions, .indices = cube.indices};
    generate_normals(mesh);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        EXPECT_TRUE(near(mesh.normals[vertex], glm::normalize(mesh.positions[vertex])));
    }
    deduplicate_vertices(mesh);
    generate_normals(mesh, 89);
    ASSERT_EQ(mesh.positions.size(), 24);
    for (std::size_t corner = 0; corner < 36; ++corner) {
        EXPECT_TRUE(near(mesh.normals[mesh.indices[corner]], cube.normals[cube.indices[corner]]));
    }
}

TEST(Mesh, TangentsSplitAtAMirrorSeam) {
    MeshData mesh = shapes::plane({.size = {2, 1}, .segments = {2, 1}});
    for (const vec3& position : mesh.positions) {
        mesh.uv1.emplace_back(std::abs(position.x), position.z);
    }
    generate_tangents(mesh, 1);
    EXPECT_EQ(mesh.positions.size(), 8);
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const float side = corner < 6 ? -1 : 1;
        EXPECT_TRUE(near(mesh.tangents[mesh.indices[corner]], {side, 0, 0, side}));
    }
    mesh.normals.clear();
    EXPECT_THAT([&] { generate_tangents(mesh); }, throws_error("normals and uv0"));
}

TEST(Shapes, EncloseTheVolumeOfTheirFormula) {
    EXPECT_NEAR(volume(shapes::cube({1, 2, 3})), 6, 1e-5);
    EXPECT_NEAR(volume(shapes::sphere({1, 128, 64})), 4 * pi / 3, 0.01);
    EXPECT_NEAR(volume(shapes::cylinder({1, 2, 256})), 2 * pi, 0.01);
    EXPECT_NEAR(volume(shapes::cone({1, 3, 256})), pi, 0.01);
    EXPECT_NEAR(volume(shapes::torus({1, 0.5, 128, 64})), pi * pi / 2, 0.02);
    EXPECT_NEAR(volume(shapes::capsule({1, 5, 128, 32})), (4 * pi / 3) + (3 * pi), 0.02);
    EXPECT_EQ(shapes::sphere({1, 32, 33}).triangle_count(), 2048);
    EXPECT_EQ(shapes::cube().indices.size(), 36);
}

TEST(Shapes, NormalsAndTangentsAgreeWithTheSurface) {
    const std::vector<float> slope{0, 1, 2, 1, 2, 3};
    for (const MeshData& mesh : {shapes::quad(), shapes::plane({.tiling = {-2, 3}}), shapes::cube(),
                                 shapes::sphere(), shapes::cylinder(), shapes::cone(), shapes::torus(),
                                 shapes::capsule(), shapes::height_field({slope, {3, 2}})}) {
        validate(mesh);
        MeshData generated = mesh;
        generate_tangents(generated);
        const std::vector<Triangle> triangles = triangles_of(mesh);
        for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
            const std::uint32_t vertex = mesh.indices[corner];
            ASSERT_TRUE(near(mesh.normals[vertex], glm::normalize(area_vector(triangles[corner / 3])), 0.2));
            ASSERT_TRUE(near(mesh.tangents[vertex], generated.tangents[generated.indices[corner]], 0.2));
        }
    }
}

TEST(Shapes, ZeroBecomesOneWithAWarning) {
    std::vector<std::string> warnings;
    const Log log = [&](Severity, std::string_view message) { warnings.emplace_back(message); };
    const MeshData plane = shapes::plane({.size = {0, 4}, .segments = {3, 0}, .tiling = {5, 0}}, log);
    EXPECT_EQ(plane.triangle_count(), 6);
    EXPECT_EQ(compute_bounds(plane).size(), dvec3(1, 0, 4));
    EXPECT_EQ(plane.uv0.back(), vec2(5, 1));
    EXPECT_THAT(warnings, testing::UnorderedElementsAre("plane: size.x is 0; using 1",
                                                        "plane: segments.y is 0; using 1",
                                                        "plane: tiling.y is 0; using 1"));
}

TEST(Shapes, RefuseWhatCannotBeRepaired) {
    const std::vector<float> heights{0, 0, 0, NAN};
    EXPECT_THAT([] { return shapes::sphere({.radius = -1}); }, throws_error("sphere", "negative"));
    EXPECT_THAT([] { return shapes::cube({1, NAN, 1}); }, throws_error("size.y", "finite"));
    EXPECT_THAT([] { return shapes::plane({.segments = uvec2(100'000)}); }, throws_error("limit"));
    EXPECT_THAT([&] { return shapes::height_field({heights, {3, 2}}); }, throws_error("4 heights", "3x2"));
    EXPECT_THAT([&] { return shapes::height_field({heights}); }, throws_error("heights[3]"));
}

TEST(Mesh, DeformationFollowsVerticesThatSplitAndMerge) {
    MeshData mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                  .indices = {0, 1, 2, 0, 3, 1},
                  .influences = 1,
                  .joints = {0, 1, 2, 3},
                  .weights = {1, 1, 1, 1}};
    const std::vector<vec3> by_joint = mesh.positions;
    mesh.morph_targets = {{.positions = {{0, 0, 0}, {0, 0, 0}, {0, -1, -1}, {0, 0, 0}}}};
    generate_normals(mesh, 0);
    validate(mesh);
    ASSERT_EQ(mesh.positions.size(), 6);
    for (std::size_t vertex = 0; vertex < 6; ++vertex) {
        EXPECT_EQ(mesh.positions[vertex], by_joint.at(mesh.joints[vertex]));
    }
    EXPECT_TRUE(near(mesh.normals[0] + mesh.morph_targets[0].normals.at(0), {0, 1, 0}));

    mesh.normals.clear();
    mesh.morph_targets[0].normals.clear();
    mesh.joints[0] = 9;
    deduplicate_vertices(mesh);
    EXPECT_EQ(mesh.positions.size(), 5);
    mesh.weights[1] = 0.5F;
    EXPECT_THAT([&] { validate(mesh); }, throws_error("vertex 1", "add up to 1"));
}

} // namespace
} // namespace tessera::test
