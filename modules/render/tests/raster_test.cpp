// Which triangle each pixel sees, in all three raster modes.

#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

class Raster : public RenderTest {
protected:
    void in_each_mode(const std::function<void()>& check) {
        for (const RasterMode mode : raster_modes) {
            SCOPED_TRACE(testing::Message() << "raster mode " << static_cast<int>(mode));
            frame.settings.raster = mode;
            check();
        }
    }

    Ref<MaterialInstance> two_sided(const vec4& color, AlphaMode alpha_mode = AlphaMode::opaque) {
        return resources.create_pbr(
            {.base_color = color, .alpha_mode = alpha_mode, .double_sided = true, .unlit = true});
    }

    /// The world-space normal at the middle of the picture.
    vec3 center_normal() {
        graph::Readback normals;
        view().add_passes = [&](ViewImages& images) { normals = images.graph.read_back(images.normals); };
        std::ignore = render({15, 15});
        view().add_passes = {};
        return normals.as<vec4>()[7 * 15 + 7];
    }
};

enum class Cover : std::uint8_t { outside, inside, owned_edge, other_edge };

/// The top-left rule, for corners with y up. It is exact for multiples of 1/16.
Cover cover(vec2 a, vec2 b, vec2 c, vec2 point) {
    const auto side = [](vec2 from, vec2 to, vec2 at) {
        return (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x);
    };
    if (side(a, b, c) < 0) {
        std::swap(b, c);
    }
    Cover result = side(a, b, c) > 0 ? Cover::inside : Cover::outside;
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        if (side(from, to, point) < 0 || result == Cover::outside) {
            return Cover::outside;
        }
        if (side(from, to, point) == 0) {
            const bool top_or_left = to.y < from.y || (to.y == from.y && to.x < from.x);
            result = std::max(result, top_or_left ? Cover::owned_edge : Cover::other_edge);
        }
    }
    return result;
}

TEST_F(Raster, CoverageIsExactlyThatOfTheTopLeftRule) {
    view().viewpoint.projection.ortho_height = 64; // a metre to each pixel
    MeshData mesh;
    for (int triangle = 0; triangle < 120; ++triangle) { // ever smaller, and ever nearer
        const float reach = triangle < 8 ? 60.0F : (triangle < 30 ? 14.0F : 4.0F);
        const float grid = triangle % 2 == 0 ? 2 : 16; // halves put many edges through pixel centres
        const vec3 center = random_point(-32, 32);
        const vec4 color(glm::round(random_point(0, 1)), 1);
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.emplace_back(vec2(glm::round((center + random_point() * reach) * grid)) / grid,
                                        triangle / 64.0);
            mesh.colors.push_back(color);
        }
    }
    instances.add(
        {resources.create_geometry({.mesh = mesh, .material = two_sided(white), .automatic_lods = false})});
    const auto expected = [&](uvec2 pixel) {
        std::optional<vec4> color = nothing;
        for (std::size_t first = 0; first < mesh.positions.size(); first += 3) {
            const Cover found = cover(mesh.positions[first], mesh.positions[first + 1],
                                      mesh.positions[first + 2], (vec2(pixel) - 31.5F) * vec2(1, -1));
            if (found > Cover::inside && frame.settings.raster != RasterMode::compute) {
                color.reset(); // Vulkan leaves ties to the device
            } else if (found == Cover::inside || found == Cover::owned_edge) {
                color = mesh.colors[first];
            }
        }
        return color;
    };
    in_each_mode([&] { EXPECT_TRUE(shows(render(), expected)); });
}

TEST_F(Raster, SharedEdgesThroughPixelCentresAreCoveredOnce) {
    const quat upright = glm::angleAxis(pi / 2, vec3(1, 0, 0));
    for (const std::uint32_t segments : {2U, 16U, 128U}) {
        for (const AlphaMode alpha_mode : {AlphaMode::opaque, AlphaMode::blend}) {
            clear();
            const float alpha = alpha_mode == AlphaMode::blend ? 0.5F : 1;
            add(shapes::plane({vec2(4), uvec2(segments)}), unlit({1, 1, 1, alpha}, alpha_mode),
                compose({1 / 64.0, 1 / 64.0, 0}, upright));
            frame.settings.lod = false;
            in_each_mode([&] { EXPECT_TRUE(is_all(render(), vec4(alpha))) << segments << " segments"; });
        }
    }
}

TEST_F(Raster, NoBackgroundShowsFromInsideAClosedMesh) {
    struct Room {
        MeshData mesh;
        float inner_radius;
        vec3 scale{1};
    };
    const std::vector<Room> rooms{{shapes::cube(), 0.499F},
                                  {shapes::cube(), 0.499F, {20000, 3, 20000}},
                                  {shapes::sphere({1, 7, 4}), 0.8F},
                                  {shapes::sphere({1, 48, 24}), 0.99F, {1, 1, 12}},
                                  {shapes::sphere({1, 256, 128}), 0.995F}};
    for (const Room& room : rooms) {
        clear();
        add(room.mesh, two_sided(white), compose(dvec3(0), unrotated, room.scale));
        for (int shot = 0; shot < 8; ++shot) {
            // Every other eye is against the wall, so that triangles cross the near plane.
            const vec3 eye =
                glm::normalize(random_point()) * room.inner_radius * (shot % 2 == 0 ? 1 : random(0, 1));
            view().viewpoint = {
                eye * room.scale, random_rotation(), {.fov_degrees = random(20, 120), .near = 0.0001F}};
            const uvec2 size = uvec2(random_point(30, 130)) | 1U;
            frame.settings.lod = shot < 4;
            in_each_mode([&] {
                EXPECT_TRUE(is_all(render(size), white))
                    << "room " << &room - rooms.data() << ", shot " << shot;
            });
        }
    }
}

TEST_F(Raster, TheNearAndFarPlanesCutTriangles) {
    look({0, 0.5, 0}, {0, 0.5, -1}, {.fov_degrees = 90, .near = 1, .far = 5});
    const auto expected = [&](uvec2 pixel) {
        const std::optional<vec3> point = point_on_plane(pixel, uvec2(64), {0, 1, 0});
        return point && -point->z > 1 && -point->z < 5 ? white : nothing;
    };
    for (const std::uint32_t segments : {1U, 100U}) {
        clear();
        add(shapes::plane({vec2(30), uvec2(segments)}), unlit(white));
        in_each_mode([&] { EXPECT_TRUE(shows(render(), expected)) << segments << " segments"; });
    }
}

TEST_F(Raster, AttributesAreInterpolatedInPerspective) {
    MeshData floor = shapes::plane({vec2(20)});
    for (const vec3& position : floor.positions) {
        floor.colors.emplace_back(position / 20.0F + vec3(0.5F, 0, 0.5F), 1);
    }
    add(floor, unlit(white));
    look({1, 1, 4}, {0, 0, 0}, {.fov_degrees = 70});
    const auto expected = [&](uvec2 pixel) -> std::optional<vec4> {
        const vec3 point = point_on_plane(pixel, {75, 51}, {0, 1, 0}).value_or(vec3(100));
        if (std::max(std::abs(point.x), std::abs(point.z)) > 9.5F) {
            return std::nullopt;
        }
        return vec4(point / 20.0F + vec3(0.5F, 0, 0.5F), 1);
    };
    in_each_mode([&] { EXPECT_TRUE(shows(render({75, 51}), expected)); });
}

TEST_F(Raster, ComputeAndHardwareAgreeAndEachKeepsToItself) {
    frame.lighting = resources.studio_lighting();
    const auto checked = resources.create_pbr({.base_color_map = {resources.default_texture()}});
    add(shapes::plane({vec2(50), uvec2(1), vec2(20)}), checked, compose({0, -1, 0}));
    for (int index = 0; index < 12; ++index) {
        add(index % 2 == 0 ? shapes::torus() : shapes::cube(), checked,
            compose(random_point() * 1.5F, random_rotation()));
    }
    look({0, 1, 4}, {0, 0, 0});
    Target target(resources, {{201, 151}});
    frame.settings.raster = RasterMode::hardware;
    const FrameStats by_hardware = renderer.measure(target, frame);
    const Image reference = keep(renderer.read(target));
    EXPECT_EQ(by_hardware.triangles_compute, 0);
    EXPECT_GT(by_hardware.triangles_hardware, 0);
    EXPECT_FALSE(by_hardware.passes.empty());

    frame.settings.raster = RasterMode::compute;
    const FrameStats by_compute = renderer.measure(target, frame);
    EXPECT_GT(by_compute.triangles_compute, 0);
    EXPECT_EQ(by_compute.triangles_hardware, 0);

    frame.settings.raster = RasterMode::mixed;
    const FrameStats by_both = renderer.measure(target, frame);
    EXPECT_GT(by_both.triangles_compute, 0);
    EXPECT_GT(by_both.triangles_hardware, 0);
    frame.settings.raster = RasterMode::automatic;
    EXPECT_EQ(renderer.measure(target, frame).triangles_hardware > 0,
              renderer.device().info().has_strong_rasteriser);
    in_each_mode([&] {
        EXPECT_LT(count_different(draw(target), reference, 2 / 255.0F), 0.003 * count_covered(reference));
    });
}

TEST_F(Raster, AMaskShowsWhatIsBehindItBelowTheCutoff) {
    const TextureMap alphas = nearest_map(row_of({{1, 0, 0, 0}, {1, 0, 0, 0.4F}, {1, 0, 0, 0.6F}, red}));
    const auto masked =
        resources.create_pbr({.base_color_map = alphas, .alpha_mode = AlphaMode::mask, .unlit = true});
    const quat upright = glm::angleAxis(pi / 2, vec3(1, 0, 0));
    for (const std::uint32_t segments : {1U, 40U}) {
        clear();
        add_wall(unlit(blue), -1);
        add(shapes::plane({vec2(2), uvec2(segments)}), masked, compose(dvec3(0), upright));
        for (const float cutoff : {0.5F, 0.3F}) {
            const std::uint32_t first_column = cutoff > 0.4F ? 32 : 16;
            masked->set_state({AlphaMode::mask, cutoff, false, true});
            in_each_mode([&] {
                EXPECT_TRUE(
                    shows(render(), [&](uvec2 pixel) { return pixel.x < first_column ? blue : red; }));
            });
        }
    }
    masked->set_state({.unlit = true});
    EXPECT_TRUE(is_all(render(), red)) << "an opaque material ignores alpha";
}

TEST_F(Raster, BackFacesFollowTheMaterialAndMirroringOfEachInstance) {
    const Ref<Geometry> quad = geometry(shapes::quad());
    const quat turned = glm::angleAxis(pi, vec3(0, 1, 0));
    for (int column = 0; column < 8; ++column) { // bit 0: mirrored, bit 1: turned away, bit 2: double-sided
        instances.add({quad, column < 4 ? unlit(white) : two_sided(white),
                       compose({(column - 3.5) / 4, 0, 0}, (column & 2) != 0 ? turned : unrotated,
                               {(column & 1) != 0 ? -0.25 : 0.25, 2, 1})});
    }
    in_each_mode([&] {
        EXPECT_TRUE(shows(render(), [](uvec2 pixel) { return pixel.x / 16 == 1 ? nothing : white; }));
    });
}

TEST_F(Raster, NormalsStayPerpendicularUnderAnyScale) {
    const vec3 normal = glm::normalize(vec3(1, 1, 2));
    MeshData slope{.positions = {{-4, -4, 4}, {4, -4, 0}, {0, 4, -2}}};
    for (const bool flat : {true, false}) {
        slope.normals.assign(flat ? 0 : 3, normal);
        for (const vec3& scale :
             {vec3(1), vec3(3, 1, 0.25F), vec3(-2, 1, 0.5F), vec3(-1, -3, 0.5F), vec3(1, 2, -0.5F)}) {
            clear();
            add(slope, two_sided(white), compose(dvec3(0), unrotated, scale));
            const vec3 front = glm::normalize(normal / scale);
            EXPECT_TRUE(is_near(center_normal(), front.z > 0 ? front : -front)) << (flat ? "flat" : "smooth");
        }
    }
}

TEST_F(Raster, CoplanarFacesResolveTheSameWayEveryTime) {
    const Ref<Geometry> quad = geometry(shapes::quad());
    for (int index = 0; index < 600; ++index) {
        instances.add({quad, unlit({random_point(0, 1), 1}),
                       compose({random(), random(), 0}, unrotated, vec3(random(0.05F, 0.8F)))});
    }
    in_each_mode([&] {
        const Image first = render();
        Target target = make_target();
        for (int repeat = 0; repeat < 4; ++repeat) {
            EXPECT_EQ(count_different(draw(target), first), 0) << "frame " << repeat;
        }
    });
}

TEST_F(Raster, AFrameThatOutgrowsItsListsIsRedone) {
    // Each blended layer lets through a known share, so none can go missing unseen.
    constexpr int layers = 40;
    const Ref<Geometry> veil = geometry(shapes::quad(), unlit({1, 1, 1, 0.03125F}, AlphaMode::blend));
    for (int layer = 0; layer < layers; ++layer) {
        instances.add({.geometry = veil, .transform = compose({0, 0, layer * 0.01}, unrotated, vec3(2))});
    }
    EXPECT_TRUE(is_all(render(uvec2(128)), vec4(1 - std::pow(1 - 0.03125F, float{layers})), 0.003F));

    // Each of these tiles alone covers its pixel, with many clusters.
    clear();
    frame.settings.lod = false;
    const Ref<Geometry> tile = geometry(shapes::plane({vec2(1 / 32.0F), uvec2(32)}), unlit(white));
    for (int index = 0; index < 64 * 64; ++index) {
        const vec2 center = (vec2(index % 64, index / 64) - 31.5F) / 32.0F;
        instances.add(
            {.geometry = tile, .transform = compose({center, 0}, glm::angleAxis(pi / 2, vec3(1, 0, 0)))});
    }
    in_each_mode([&] { EXPECT_TRUE(is_all(render(), white)); });

    // Each pixel has a triangle of its own in the hardware's queue.
    clear();
    add(shapes::plane({vec2(2), uvec2(300)}), unlit(white),
        compose(dvec3(0), glm::angleAxis(pi / 2, vec3(1, 0, 0))));
    frame.settings.raster = RasterMode::hardware;
    EXPECT_TRUE(is_all(render(uvec2(299)), white));
}

TEST_F(Raster, EmptyAndDegenerateThingsDrawNothing) {
    EXPECT_TRUE(is_all(render({1, 1}), nothing));
    add({}, unlit(white));
    add({.positions = {{0, 0, 0}, {0, 0, 0}, {1, 1, 0}}}, unlit(white));
    add(shapes::cube(), unlit(white), compose(dvec3(0), unrotated, vec3(0)));
    add(shapes::cube(), unlit(white), compose({0, 0, 10}));
    in_each_mode([&] { EXPECT_TRUE(is_all(render(), nothing)); });
}

} // namespace
} // namespace tessera::test
