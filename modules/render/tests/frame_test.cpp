// What a frame is made of: packets, cameras, viewports, targets, users' passes and picking.

#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

using Frames = RenderTest;

TEST_F(Frames, APacketLooksAsInstancesDoAndLastsOneFrame) {
    frame.lighting = resources.studio_lighting();
    const dvec3 origin(5'000'000, 0, 0);
    look(origin + dvec3(0, 2, 5), origin);
    const std::array kinds{geometry(shapes::torus(), matte(red)), geometry(shapes::cube(), matte(green))};
    std::vector<Draw> draws;
    for (std::size_t index = 0; index < 30; ++index) {
        draws.push_back(
            {kinds[index % 2]->handle(), compose(random_point() * 2.0F, random_rotation(), random_point())});
        instances.add(
            {.geometry = kinds[index % 2], .transform = compose(origin) * dmat4(draws.back().model)});
    }
    const Image retained = render_bytes();
    frame.instances = nullptr;
    frame.packet = {.draws = draws, .origin = origin};
    Target target(resources, {uvec2(64)});
    EXPECT_GT(count_covered(retained), 500);
    EXPECT_LE(count_different(draw(target), retained, 2 / 255.0F), 3);
    frame.packet = {};
    EXPECT_TRUE(is_all(draw(target), nothing));
}

TEST_F(Frames, APacketWithAStaleHandleIsRefusedAndTheNextFrameIsFine) {
    const std::array draws{Draw{geometry(shapes::quad())->handle()}};
    add_wall(unlit(green)); // takes the released place
    frame.packet.draws = draws;
    EXPECT_THAT([&] { std::ignore = render(); }, throws_error("geometry", "stale"));
    frame.packet = {};
    EXPECT_TRUE(is_all(render(), green));
}

TEST_F(Frames, ProjectionsGiveTheirSizesAndShifts) {
    add(shapes::quad(), unlit(white));
    const auto covers = [&](uvec2 first, uvec2 end) {
        return shows(render({96, 64}), [&](uvec2 pixel) {
            return glm::all(glm::lessThan(pixel - first, end - first)) ? white : nothing;
        });
    };
    look({0, 0, 2}, {0, 0, 0}, {.fov_degrees = 90});
    EXPECT_TRUE(covers({40, 24}, {56, 40}));
    look({0, 0, 2}, {0, 0, 0}, {.fov_degrees = 90, .shift = {0.25F, 0.125F}});
    EXPECT_TRUE(covers({64, 32}, {80, 48}));
    for (const double distance : {1.0, 500.0}) {
        look({0, 0, distance}, {0, 0, 0}, {.ortho_height = 2});
        EXPECT_TRUE(covers({32, 16}, {64, 48}));
    }
}

TEST_F(Frames, ViewportsTileAndOverlapThePicture) {
    add_wall(unlit(red));
    View inset = view();
    inset.viewpoint.position.x = 100;
    inset.viewport = {{0.25F, 0.25F}, {0.5F, 0.25F}};
    inset.background.color = blue;
    view().viewport.size.x = 0.5F;
    frame.views.push_back(inset);
    const auto expected = [](uvec2 pixel) {
        return pixel.x >= 17 && pixel.x < 51 && pixel.y >= 17 && pixel.y < 34
                   ? blue
                   : (pixel.x < 34 ? red : nothing);
    };
    EXPECT_TRUE(shows(render(uvec2(68)), expected));
    instances.add({geometry(shapes::quad()), unlit(red), compose({0, 0, 1}, unrotated, vec3(4))});
    frame.settings.samples = 3;
    EXPECT_TRUE(shows(render_bytes(uvec2(68)), expected));
    frame.settings = {.samples = 1, .anti_aliasing = AntiAliasing::fxaa, .tone_map = ToneMap::linear};
    EXPECT_TRUE(shows(render_bytes(uvec2(68)), expected));
}

TEST_F(Frames, ATextureThatIsDrawnIntoShowsWithItsMips) {
    for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::rgba32f}) {
        const Ref<Texture> screen = resources.create_texture(Image::blank(uvec2(64), format));
        Target target(resources, screen);
        clear();
        add_wall(unlit({0.2F, 0, 0, 1}));
        add(shapes::quad(), unlit(green), compose({-0.5, 0.5, 1}));
        const Image expected = draw(target);

        clear();
        add_wall(resources.create_pbr({.base_color_map = {screen}, .unlit = true}));
        EXPECT_EQ(count_different(renderer.render(frame, {uvec2(64), format}), expected, 0.005F), 0);
        EXPECT_TRUE(is_all(render(uvec2(1)), {0.15F, 0.25F, 0, 1}, 0.01F));
        EXPECT_EQ(count_different(draw(target), expected, 0.005F), 0) << "it can show its own last frame";
    }
}

TEST_F(Frames, AUsersPassReadsDepthIdsNormalsAndColour) {
    const quat tilt = glm::angleAxis(0.5F, vec3(0, 1, 0));
    instances.add({geometry(shapes::quad()), unlit({5, 0, 0, 1}), compose({0, 0, 1}, tilt), 0xABCDEF12});
    look({0, 0, 4}, {0, 0, 0});
    graph::Readback depth;
    graph::Readback ids;
    graph::Readback normals;
    const gpu::Pipeline swap = compile_compute(renderer.device(), {"swap.glsl", R"(
        layout(local_size_x = 1) in;
        layout(push_constant) uniform Push { uint source; uint target; };
        void main() {
            ivec2 pixel = ivec2(gl_WorkGroupID.xy);
            imageStore(images[target], pixel, fetch(source, pixel).gbra);
        })"});
    view().add_passes = [&](ViewImages& images) {
        depth = images.graph.read_back(images.depth);
        ids = images.graph.read_back(images.ids);
        normals = images.graph.read_back(images.normals);
        const graph::ImageId source = images.color;
        images.color = images.graph.create_image(images.graph.desc(source));
        images.graph.add_pass("swap")
            .reads(source)
            .writes(images.color)
            .run([=, target = images.color, size = images.size](const graph::Recorder& pass) {
                pass.dispatch(swap, uvec2(pass.sampled(source), pass.storage(target)), {size, 1});
            });
    };
    const Image picture = render({65, 65});
    const std::size_t middle = 32 * 65 + 32;
    EXPECT_TRUE(is_near(center_of(picture), {0, 0, 5, 1}));
    EXPECT_TRUE(is_near(picture.at({0, 0}), nothing));
    EXPECT_NEAR(depth.as<float>()[middle], 3, 1e-3F);
    EXPECT_EQ(ids.as<std::uint32_t>()[middle], 0xABCDEF12);
    EXPECT_TRUE(is_near(vec3(normals.as<vec4>()[middle]), tilt * vec3(0, 0, 1)));
    EXPECT_EQ(depth.as<float>()[0], 0);
    EXPECT_EQ(ids.as<std::uint32_t>()[0], 0);
}

TEST_F(Frames, AUsersPassThatThrowsSpoilsNoLaterFrame) {
    add_sun({0, 0, -1}, pi, true);
    Target target = make_target();
    add_wall(unlit(green));
    view().add_passes = [](ViewImages&) { throw Error("my mistake"); };
    EXPECT_THAT([&] { renderer.draw(target, frame); }, throws_error("my mistake"));
    view().add_passes = {};
    EXPECT_TRUE(is_all(draw(target), green));
}

TEST_F(Frames, PickingGivesTheNearestSurfaceAndThePointOnIt) {
    const uvec2 size{90, 60};
    instances.add(
        {.geometry = geometry(shapes::quad()), .transform = compose(dvec3(0), unrotated, vec3(2)), .id = 70});
    const auto holed = resources.create_pbr(
        {.base_color_map = nearest_map(row_of({nothing, white})), .alpha_mode = AlphaMode::mask});
    const Ref<Geometry> card = geometry(shapes::quad(), holed);
    const std::array draws{Draw{card->handle(), compose({9, 9, 0})},
                           Draw{card->handle(), compose({0, 0, 1})}};
    frame.packet.draws = draws;
    for (const Projection& projection : {Projection{}, Projection{.ortho_height = 4}}) {
        look({0, 0, 5}, {0, 0, 0}, projection);
        const Pick wall = renderer.pick(frame, size, {41, 27}).value();
        EXPECT_EQ(wall.id, 70);
        EXPECT_TRUE(is_near(vec3(wall.position), *point_on_plane({41, 27}, size), 0.001F));
        const Pick front = renderer.pick(frame, size, {48, 30}).value();
        EXPECT_EQ(front.id, 2);
        EXPECT_NEAR(front.position.z, 1, 0.001);
        EXPECT_FALSE(renderer.pick(frame, size, {2, 2}));
        EXPECT_FALSE(renderer.pick(frame, size, {90, 30}));
    }
}

TEST_F(Frames, ImpossibleRequestsAreRefusedAndSpoilNothing) {
    add_wall(unlit(green));
    const Frame good = frame;
    const auto refuses = [&](const char* word) {
        EXPECT_THAT([&] { std::ignore = render(); }, throws_error(word));
        frame = good;
    };
    frame.settings.samples = 0;
    refuses("samples");
    frame.settings.shadow_map_size = 1;
    refuses("shadow_map_size");
    view().viewpoint.projection = {.fov_degrees = 180};
    refuses("field of view");
    view().viewpoint.projection = {.near = 2, .far = 1};
    refuses("far plane");
    view().viewpoint.position.x = std::numeric_limits<double>::quiet_NaN();
    refuses("finite");
    add_sun(vec3(0));
    refuses("direction");
    EXPECT_THAT([&] { std::ignore = render({0, 4}); }, throws_error("0x4"));
    EXPECT_THAT([&] { std::ignore = renderer.read(make_target()); }, throws_error("before a frame"));
    EXPECT_TRUE(is_all(render(), green));
}

} // namespace
} // namespace tessera::test
