// Culling and levels of detail: they must save work, and leave the picture alone.

#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

class Culling : public RenderTest {
protected:
    /// Enough instances for occlusion culling to turn on, scaled and mirrored in every way.
    std::vector<InstanceSet::Id> add_crowd(const vec3& center, const vec3& spread) {
        const std::array kinds{geometry(shapes::sphere({0.5F, 24, 12})), geometry(shapes::cube()),
                               geometry(shapes::torus({.segments = 24, .tube_segments = 12}))};
        std::vector<InstanceSet::Id> ids;
        for (std::size_t index = 0; index < 400; ++index) {
            const vec3 scale = index % 2 == 0 ? vec3(random(0.1F, 0.7F)) : random_point();
            const auto material =
                resources.create_pbr({.base_color = {random_point(0, 1), 1}, .double_sided = index % 5 == 0});
            ids.push_back(
                instances.add({kinds[index % 3], material,
                               compose(center + random_point() * spread, random_rotation(), scale)}));
        }
        return ids;
    }

    /// Draws the next frame of two targets, one with culling and one without.
    void expect_same(Target& culled, Target& whole) {
        frame.settings.culling = false;
        const Image expected = draw(whole);
        frame.settings.culling = true;
        EXPECT_GT(count_covered(expected), 0);
        EXPECT_EQ(count_different(draw(culled), expected), 0);
    }
};

TEST_F(Culling, ChangesNothingWhileTheCameraAndObjectsMove) {
    const std::vector<InstanceSet::Id> ids = add_crowd(vec3(0), vec3(4));
    frame.lighting = resources.studio_lighting();
    frame.settings.shadow_map_size = 128;
    for (const uvec2 size : {uvec2(127, 65), uvec2(33, 97)}) {
        Target culled = make_target(size);
        Target whole = make_target(size);
        for (int step = 0; step < 8; ++step) {
            SCOPED_TRACE(testing::Message() << "width " << size.x << ", step " << step);
            const double angle = step < 5 ? step * 0.1 : step * 2.0; // a pan, then cuts
            look(dvec3(std::sin(angle), 0.2, std::cos(angle)) * (8.0 - step), dvec3(0),
                 {.fov_degrees = 60, .ortho_height = step == 6 ? 5.0F : 0.0F});
            instances.set_transform(ids[step], compose(random_point() * 3.0F, random_rotation(), vec3(2)));
            expect_same(culled, whole);
        }
    }
}

TEST_F(Culling, KeepsWhatShowsThroughNarrowGaps) {
    add_crowd({0, 0, -6}, {4, 4, 2});
    add_sun({0, 0, -1});
    const Ref<Geometry> panel = geometry(shapes::quad(), unlit(black));
    for (int corner = 0; corner < 4; ++corner) { // a cross about a pixel wide stays open
        instances.add({.geometry = panel,
                       .transform = compose({corner % 2 == 0 ? -5.02 : 5.02, corner < 2 ? -5.02 : 5.02, 0},
                                            unrotated, vec3(10))});
    }
    for (const uvec2 size : {uvec2(101, 75), uvec2(129, 127)}) {
        Target culled = make_target(size);
        Target whole = make_target(size);
        // The gaps cross the picture, out to its last row and column.
        for (const double shift : {0.0, 0.03, 0.4, 0.41, -1.2, 1.62, 1.64, -1.64, -1.68}) {
            SCOPED_TRACE(testing::Message() << "width " << size.x << ", shift " << shift);
            look({shift, -shift, 4}, {shift, -shift, 0});
            expect_same(culled, whole);
        }
    }
}

TEST_F(Culling, SkipsHiddenThingsAndShowsThemAtOnceWhenUncovered) {
    add_crowd({0, 0, -6}, {2, 2, 2});
    add_sun({0, 0, -1});
    const InstanceSet::Id wall = add(shapes::quad(), unlit(black), compose(dvec3(0), unrotated, vec3(20)));
    look({0, 0, 4}, {0, 0, 0});
    Target culled = make_target(uvec2(128));
    Target whole = make_target(uvec2(128));
    expect_same(culled, whole);
    const std::uint64_t with_culling = triangles_drawn(culled);
    frame.settings.culling = false;
    EXPECT_LT(with_culling * 20, triangles_drawn(whole));
    instances.remove(wall);
    expect_same(culled, whole);
}

class Lod : public RenderTest {
protected:
    /// The pixels that one picture covers, though the other covers none within a pixel of them, or the
    /// reverse.
    static int count_moved(const Image& a, const Image& b) {
        return count_pixels(a, [&](uvec2 pixel, const vec4& color) {
            for (int neighbour = 0; neighbour < 9; ++neighbour) {
                const ivec2 at = glm::clamp(ivec2(pixel) + ivec2(neighbour % 3, neighbour / 3) - 1, ivec2(0),
                                            ivec2(a.size) - 1);
                if (b.at(at).a == color.a) {
                    return false;
                }
            }
            return true;
        });
    }
};

TEST_F(Lod, MovesNoSilhouetteByMoreThanAPixel) {
    MeshData rock = shapes::sphere({0.5F, 160, 80});
    for (vec3& position : rock.positions) {
        position *=
            1 + 0.15F * std::sin(19 * position.x) * std::sin(23 * position.y) * std::cos(17 * position.z);
    }
    for (const MeshData& mesh : {rock, shapes::torus({.segments = 160, .tube_segments = 48})}) {
        clear();
        add(mesh, unlit(white), compose(dvec3(0), random_rotation(), {30, 10, 20}));
        Target target = make_target({161, 121});
        for (const float distance : {22.0F, 50.0F, 120.0F, 400.0F}) {
            look(glm::normalize(random_point()) * distance, dvec3(0));
            frame.settings.lod = false;
            const std::uint64_t all = triangles_drawn(target);
            const Image full = keep(renderer.read(target));
            frame.settings.lod = true;
            const std::uint64_t fewer = triangles_drawn(target);
            const Image reduced = keep(renderer.read(target));
            EXPECT_EQ(count_moved(reduced, full) + count_moved(full, reduced), 0) << "at " << distance;
            EXPECT_LT(fewer, all) << "at " << distance;
        }
    }
}

TEST_F(Lod, AUsersLevelsTakeOverAtTheirDistances) {
    const auto colored = [](const vec4& color) {
        MeshData mesh = shapes::cube();
        mesh.colors.assign(mesh.positions.size(), color);
        return mesh;
    };
    GeometryDesc desc{.name = "tree",
                      .mesh = colored(red),
                      .material = unlit(white),
                      .levels = {{colored(green), 10}, {colored(blue), 20}}};
    instances.add(
        {.geometry = resources.create_geometry(desc), .transform = compose({7, 0, 0}, unrotated, vec3(3))});
    for (const auto& [distance, color] :
         {std::pair(9.9, red), {10.1, green}, {19.9, green}, {20.1, blue}, {60.0, blue}}) {
        look({7, 0, distance}, {7, 0, 0});
        EXPECT_TRUE(is_near(center_of(render()), color)) << "at " << distance;
    }
    frame.settings.lod = false;
    EXPECT_TRUE(is_near(center_of(render()), red));

    desc.name = "muddled";
    desc.levels[1].distance = 5;
    EXPECT_THAT([&] { std::ignore = resources.create_geometry(desc); },
                throws_error("'muddled'", "distances"));
}

} // namespace
} // namespace tessera::test
