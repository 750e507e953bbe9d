#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

#include <future>
#include <set>

namespace tessera::test {
namespace {

constexpr CaptureDesc everything{.size = {50, 37}, .depth = true, .ids = true, .normals = true};

template <typename T>
bool same(std::span<const T> a, std::span<const T> b) {
    return std::ranges::equal(a, b);
}

bool same_data(const Capture& a, const Capture& b) {
    return same(a.depth(), b.depth()) && same(a.ids(), b.ids()) && same(a.normals(), b.normals());
}

std::size_t index_of(uvec2 pixel, uvec2 size = everything.size) {
    return std::size_t{pixel.y} * size.x + pixel.x;
}

class Captures : public RenderTest {
protected:
    Capture capture(const CaptureDesc& desc = everything) { return renderer.capture(frame, desc).at(0); }

    void add_still_life() {
        frame.lighting = resources.studio_lighting();
        add(shapes::cube({6, 0.1F, 6}), matte(), compose({0, -0.55, 0}));
        add(shapes::sphere({.segments = 96, .rings = 48}), matte(red));
        add(shapes::torus(), resources.create_pbr({.metallic = 1, .roughness = 0.2F}), compose({1.2, 0, 0}));
    }

    /// Cameras all around, at all distances, and one that sees nothing.
    void surround(int count) {
        frame.views.clear();
        for (int index = 0; index < count; ++index) {
            const dvec3 eye = dvec3(std::sin(index), 0.4, std::cos(index)) * (1.5 + index % 4);
            frame.views.push_back({Viewpoint::looking_at(eye, index == 2 ? 2.0 * eye : dvec3(0),
                                                         {.ortho_height = index == 3 ? 3.0F : 0})});
        }
    }

    void expect_each_as_if_alone() {
        const std::vector<Capture> together = renderer.capture(frame, everything);
        ASSERT_EQ(together.size(), frame.views.size());
        for (std::size_t index = 0; index < together.size(); ++index) {
            Frame alone = frame;
            alone.views = {frame.views[index]};
            EXPECT_EQ(
                count_different(keep(together[index].image()), renderer.render(alone, {everything.size})), 0)
                << index;
            EXPECT_TRUE(same_data(together[index], renderer.capture(alone, everything).at(0))) << index;
        }
    }
};

TEST_F(Captures, DepthIsMetresAlongTheAxisInEveryProjection) {
    const quat tilt = glm::angleAxis(0.5F, glm::normalize(vec3(1, 2, 0)));
    const vec3 normal = tilt * vec3(0, 0, 1);
    add(shapes::quad(), matte(), compose(dvec3(0), tilt, vec3(50)));
    for (const Projection& projection : {Projection{.fov_degrees = 60}, Projection{.ortho_height = 3}}) {
        look({1, 0.5, 5}, {0, 0, 0}, projection);
        const Capture seen = capture();
        const vec3 forward = view().viewpoint.rotation * vec3(0, 0, -1);
        for (const uvec2 pixel : {uvec2(0), uvec2(25, 18), uvec2(49, 3), uvec2(7, 36)}) {
            const vec3 point = point_on_plane(pixel, everything.size, normal).value();
            EXPECT_NEAR(seen.depth()[index_of(pixel)], glm::dot(point - vec3(1, 0.5, 5), forward), 1e-3);
            EXPECT_TRUE(is_near(seen.normals()[index_of(pixel)], normal, 1e-3F));
        }
    }
}

TEST_F(Captures, DepthIsExactOnGroundThatRunsToTheHorizon) {
    add(shapes::quad(), {}, compose({3, 0, -40}, glm::angleAxis(-pi / 2, vec3(1, 0, 0)), vec3(177.7F)));
    constexpr Intrinsics lens{41, 41, 24.5, 3.3};
    view().viewpoint = {{0, 1.5, 0}, unrotated, Projection::from_intrinsics(lens, everything.size)};
    const Capture seen = capture();
    for (std::uint32_t row = 4; row < everything.size.y; ++row) {
        EXPECT_NEAR(seen.depth()[index_of({row, row})] / (1.5 * lens.fy / (row - lens.cy)), 1, 2e-5) << row;
    }
}

TEST_F(Captures, TheBackgroundIsZeroAndIdsAreNeverBlended) {
    instances.add({.geometry = geometry(shapes::sphere()), .id = 7});
    instances.add(
        {.geometry = geometry(shapes::cube()), .transform = compose({0.5, 0, -1}), .id = 0xFFFFFFF0});
    frame.settings.samples = 8;
    view().background.color = blue;
    const Capture seen = capture();
    EXPECT_THAT(std::set(seen.ids().begin(), seen.ids().end()), testing::ElementsAre(0, 7, 0xFFFFFFF0));
    for (std::size_t index = 0; index < seen.ids().size(); ++index) {
        const bool hit = seen.ids()[index] != 0;
        ASSERT_EQ(seen.depth()[index] != 0, hit);
        ASSERT_NEAR(glm::length(seen.normals()[index]), hit ? 1 : 0, 1e-5);
    }
}

TEST_F(Captures, DataIgnoresAntiAliasingAndLod) {
    add_still_life();
    look({0, 3, 7}, dvec3(0));
    Target target = make_target(everything.size);
    const std::uint64_t simplified = triangles_drawn(target);
    frame.settings.lod = false;
    ASSERT_GT(triangles_drawn(target), simplified);
    const Capture exact = capture();
    for (const AntiAliasing filter : {AntiAliasing::none, AntiAliasing::fxaa, AntiAliasing::taa}) {
        frame.settings = {.samples = 4, .anti_aliasing = filter};
        EXPECT_TRUE(same_data(capture(), exact));
    }
    EXPECT_TRUE(capture({.size = uvec2(200)}).depth().empty());
    const Capture colourless = capture({everything.size, std::nullopt, true, true, true});
    EXPECT_TRUE(same_data(colourless, exact));
    EXPECT_TRUE(colourless.color().empty());
}

TEST_F(Captures, ABlendedSurfaceCountsFromHalfAlphaAndGlassAlways) {
    add_wall(matte(), 0);
    const auto nearest = [&] { return capture().ids()[index_of({25, 18})]; };
    add_wall(unlit({1, 0, 0, 0.4F}, AlphaMode::blend), 1);
    EXPECT_EQ(nearest(), 1);
    add_wall(unlit({1, 0, 0, 0.6F}, AlphaMode::blend), 2);
    EXPECT_EQ(nearest(), 3);
    add_wall(unlit({1, 0, 0, 0.1F}, AlphaMode::mask), 2.5);
    EXPECT_EQ(nearest(), 3);
    add_wall(resources.create_pbr({.base_color = {1, 1, 1, 0.2F}, .transmission = 1}), 3);
    EXPECT_EQ(nearest(), 5);
    EXPECT_NEAR(capture().depth()[index_of({25, 18})], 2, 1e-4);
}

TEST_F(Captures, AKnownPointLandsOnThePredictedPixel) {
    constexpr Intrinsics intrinsics{80, 55, 20.25, 22};
    const dmat4 pose = compose({1000, -2, 3}, glm::angleAxis(2.0F, glm::normalize(vec3(1, 2, 3))));
    view().viewpoint = Viewpoint::from_pose(pose, Projection::from_intrinsics(intrinsics, everything.size));
    for (const uvec2 pixel : {uvec2(0), uvec2(49, 36), uvec2(31, 5)}) {
        // A square a twentieth of a pixel wide, 4 metres ahead.
        const dvec3 point(4 * (pixel.x - intrinsics.cx) / intrinsics.fx,
                          4 * (pixel.y - intrinsics.cy) / intrinsics.fy, 4);
        clear();
        add(shapes::quad(), {}, pose * compose(point, unrotated, vec3(0.0025F)));
        const Capture seen = capture();
        EXPECT_EQ(std::ranges::count(seen.ids(), 1), 1);
        EXPECT_NEAR(seen.depth()[index_of(pixel)], 4, 1e-4);
    }
    const Intrinsics back = view().viewpoint.projection.intrinsics(everything.size);
    EXPECT_TRUE(is_near(vec4(back.fx, back.fy, back.cx, back.cy), {80, 55, 20.25F, 22}, 1e-4F));
    for (int column = 0; column < 4; ++column) {
        EXPECT_TRUE(is_near(vec4(view().viewpoint.pose()[column]), vec4(pose[column]), 1e-5F));
    }
}

TEST_F(Captures, RefusesWhatCannotBeDrawn) {
    const auto from = [](const dmat4& pose) { return [pose] { std::ignore = Viewpoint::from_pose(pose); }; };
    EXPECT_THAT(from(glm::transpose(compose({1, 2, 3}))), throws_error("last row"));
    EXPECT_THAT(from(compose(dvec3(0), unrotated, vec3(2))), throws_error("scale"));
    EXPECT_THAT(from(compose(dvec3(0), unrotated, {1, -1, 1})), throws_error("mirroring"));
    EXPECT_THAT([&] { capture({.color = std::nullopt}); }, throws_error("at least one"));
    EXPECT_THAT([&] { capture({.size = {0, 4}}); }, throws_error("0x4"));
    surround(5);
    frame.views[3].viewpoint.projection.far = -1;
    EXPECT_THAT([&] { capture(); }, throws_error("far plane"));
}

TEST_F(Captures, ViewsDrawnTogetherEqualViewsDrawnAlone) {
    add_still_life();
    surround(6);
    frame.views[4].background = frame.views[5].background = {.sky = true};
    frame.settings = {.samples = 3, .anti_aliasing = AntiAliasing::fxaa, .shadow_map_size = 128};
    const InstanceSet::Id veil =
        add(shapes::cube(), unlit({0, 1, 0, 0.6F}, AlphaMode::blend), compose({-1, 0, 0}));
    expect_each_as_if_alone();

    instances.remove(veil);
    for (const double x : {-2.0, 0.6, 2.0}) {
        frame.lighting.lights.push_back(
            {{.type = LightType::point, .range = 1.5F, .casts_shadows = true}, {x, 0.5, 0}});
    }
    expect_each_as_if_alone();
}

TEST_F(Captures, FiltersThatReachFarDoNotMixViews) {
    add_still_life();
    surround(3);
    frame.settings = {.samples = 2, .anti_aliasing = AntiAliasing::taa, .bloom = 0.2F, .shadows = false};
    expect_each_as_if_alone();
    frame.settings = {.samples = 1, .shadows = false};
    add(shapes::sphere({.radius = 0.9F}), resources.create_pbr({.roughness = 0.6F, .transmission = 1}));
    expect_each_as_if_alone();
}

TEST_F(Captures, ImageNShowsStateNEvenWhenListsMustGrow) {
    const InstanceSet::Id wall = add_wall(unlit(red));
    const Ref<Geometry> ball = geometry(shapes::sphere({.radius = 0.1F, .segments = 64, .rings = 32}));
    frame.views.assign(300, view());
    std::vector<std::vector<Capture>> states;
    for (int state = 0; state < 6; ++state) {
        instances.set_transform(wall, compose({0, 0, state * 0.5}, unrotated, vec3(2)));
        instances.add({.geometry = ball, .transform = compose({0, 0, -1})});
        states.push_back(renderer.capture(frame, {.size = uvec2(8), .depth = true}));
    }
    for (std::size_t state = 0; state < states.size(); ++state) {
        for (const Capture& seen : states[state]) {
            ASSERT_THAT(seen.depth(),
                        testing::Each(testing::FloatNear(5 - 0.5F * static_cast<float>(state), 1e-4F)));
            ASSERT_TRUE(is_all(seen.image(), red));
        }
    }
}

TEST_F(Captures, MemoryStaysFlatAndTheLastPictureEqualsTheFirst) {
    add_still_life();
    surround(4);
    frame.settings.shadow_map_size = 64;
    const Capture first = capture();
    std::uint64_t settled = 0;
    for (int round = 0; round < 100; ++round) {
        std::ignore = capture();
        settled = round == 30 ? renderer.device().allocated_bytes() : settled;
    }
    EXPECT_LE(renderer.device().allocated_bytes(), settled);
    const Capture last = capture();
    EXPECT_TRUE(same(last.color(), first.color()) && same_data(last, first));
}

using Renderers = LoggedTest;

/// The capture outlives its renderer.
Capture draw_with_new_renderer(const gpu::DeviceDesc& device) {
    Renderer renderer({device});
    Resources& resources = renderer.resources();
    const Ref<Geometry> torus = resources.create_geometry({.mesh = shapes::torus()});
    const std::array draws{Draw{torus->handle()}};
    return renderer
        .capture({.packet = {.draws = draws},
                  .lighting = resources.studio_lighting(),
                  .views = {{Viewpoint::looking_at({0, 1, 2}, dvec3(0))}}},
                 everything)
        .at(0);
}

TEST_F(Renderers, TwoOnTwoThreadsGiveTheSameBytesAsOne) {
    const Capture alone = draw_with_new_renderer(device_desc());
    ASSERT_GT(count_covered(alone.image()), 100);
    gpu::DeviceDesc device = device_desc();
    device.log = [](Severity severity, std::string_view message) {
        EXPECT_EQ(severity, Severity::notice) << message;
    };
    const auto work = [&] {
        for (int round = 0; round < 3; ++round) {
            const Capture seen = draw_with_new_renderer(device);
            EXPECT_TRUE(same(seen.color(), alone.color()) && same_data(seen, alone));
        }
    };
    std::future<void> other = std::async(std::launch::async, work);
    work();
    other.get();
}

} // namespace
} // namespace tessera::test
