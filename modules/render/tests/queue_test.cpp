#include "support/queue.hpp"

namespace tessera::test {
namespace {

class Queue : public CompositorTest {
protected:
    [[nodiscard]] Image flat() { return keep(compositor.render(queue, size)); }
    [[nodiscard]] Image with_scene() { return keep(compositor.render(queue, size, frame)); }

    RenderQueue queue;
    Ref<Geometry> square = geometry(shapes::quad());
};

TEST_F(Queue, SpritesKeepTheirExactColoursInEveryPartAroundToneMapped3D) {
    const Image art = paint({64, 4}, [&](uvec2) { return value_of(random_color()); });
    const Ref<Texture> texture = resources.create_texture(art);
    add(shapes::quad(), unlit({0.9F, 0.4F, 0.2F, 1}), behind_pixels({{0, 32}, {64, 32}}, 0));
    frame.settings = {.samples = 1, .tone_map = ToneMap::aces, .exposure = 1};
    const vec4 wall = render_bytes().at({5, 40});
    for (const float z : {-1.0F, 0.0F, 1.0F}) {
        queue.clear();
        queue.add(quad_over({{0, 30}, {64, 4}}, {}, {0, 0, 64, 4}), {texture->handle()}, z);
        const Image picture = with_scene();
        for (std::uint32_t x = 0; x < 64; ++x) {
            const vec4 texel = art.at({x, 0});
            const vec4 over = art.at({x, 3});
            if (texel.a > 0.6F || (z >= 0 && texel.a > 0)) {
                EXPECT_TRUE(is_near(picture.at({x, 30}), texel, 0.001F)) << z;
            }
            EXPECT_TRUE(
                is_near(picture.at({x, 33}), z < 0 ? wall : glm::mix(wall, vec4(vec3(over), 1), over.a)))
                << z;
        }
        EXPECT_EQ(picture.at({5, 40}), wall);
    }
}

TEST_F(Queue, BlendModesFollowTheirFormulas) {
    const vec3 below = value_of({200, 100, 50});
    const vec3 above = value_of({60, 120, 240});
    const Ref<Texture> texture = resources.create_texture(row_of({vec4(above, 0.4F)}));
    const auto faded = [&](vec3 mixed) { return glm::mix(below, mixed, 0.4F); };
    const std::vector<std::pair<Blend, vec3>> cases{
        {{BlendMode::alpha}, faded(above)},
        {{BlendMode::premultiplied}, above + below * 0.6F},
        {{BlendMode::additive}, below + above * 0.4F},
        {{BlendMode::multiply}, faded(below * above)},
        {{BlendMode::screen}, faded(below + above - below * above)},
        {{BlendMode::custom, BlendFactor::source_alpha, BlendFactor::one_minus_source_alpha}, faded(above)},
        {{BlendMode::darken}, faded(glm::min(below, above))},
        {{BlendMode::difference}, faded(glm::abs(below - above))},
        {{BlendMode::color_dodge}, faded(glm::min(below / (1.0F - above), 1.0F))}};
    for (const RasterMode mode : both_rasterisers) {
        compositor.raster = mode;
        for (const auto& [blend, expected] : cases) {
            queue.clear({200, 100, 50});
            queue.add(quad_over(whole), {texture->handle(), blend});
            EXPECT_TRUE(is_all(flat(), {glm::min(expected, 1.0F), 1})) << static_cast<int>(blend.mode);
        }
    }
}

TEST_F(Queue, TheTileKernelAndTheHardwareAgreeAndTexturesDoNotBreakABatch) {
    std::vector<Ref<Texture>> textures;
    queue.clear(black_ink);
    for (int index = 0; index < 60; ++index) {
        const vec4 from = value_of(random_color());
        const vec4 to = value_of(random_color());
        textures.push_back(resources.create_texture(paint(
            uvec2(16), [&](uvec2 at) { return glm::mix(from, to, static_cast<float>(at.x + at.y) / 30); })));
        const vec2 corner = random_point(0, 64);
        const vec2 across = random_point(-20, 20);
        const vec2 down = random_point(-20, 20);
        queue.add(Quad{{corner, corner + across, corner + across + down, corner + down},
                       {2, 3, 12, 9},
                       random_color()},
                  {textures.back()->handle()});
        std::array<DrawVertex, 3> vertices;
        for (DrawVertex& vertex : vertices) {
            vertex = {random_point(-10, 74), random_point(0, 1), random_color()};
        }
        queue.add(TrianglesCommand{.vertices = vertices, .paint = {textures.back()->handle()}});
    }
    const Image tiles = flat();
    EXPECT_EQ(compositor.stats().draws, 1);
    compositor.raster = RasterMode::hardware;
    EXPECT_LE(count_different(tiles, flat(), 2.0F / 255), 4);
    EXPECT_EQ(compositor.stats().batches, 1);
}

TEST_F(Queue, ABatchIsUploadedOnlyWhereItChanges) {
    const auto batch = std::make_shared<QuadBatch>();
    for (int index = 0; index < 4; ++index) {
        batch->push_back(quad_over({{16 * index, 0}, {16, 64}}, red_ink));
    }
    queue.add(BatchCommand{batch});
    EXPECT_TRUE(is_all(flat(), red));
    const std::uint64_t all = compositor.stats().batch_bytes_uploaded;
    EXPECT_TRUE(is_all(flat(), red));
    EXPECT_EQ(compositor.stats().batch_bytes_uploaded, 0);

    batch->update(1, quad_over({{16, 0}, {16, 64}}, green_ink));
    EXPECT_EQ(flat().at({20, 5}), green);
    EXPECT_EQ(compositor.stats().batch_bytes_uploaded, all / 4);
    batch->remove(2);
    batch->insert(0, quad_over(whole, blue_ink));
    EXPECT_TRUE(
        shows(flat(), [](uvec2 pixel) { return std::array{red, green, blue, red}.at(pixel.x / 16); }));
    EXPECT_THAT([&] { batch->remove(4); }, throws_error("position 4", "4 quads"));
}

TEST_F(Queue, APrimitiveDrawsARangeOfItsIndicesFromSeveralStreams) {
    const std::array points{vec2(1.5F), vec2(3.5F), vec2(5.5F), vec2(7.5F)};
    const std::array colors{red_ink, green_ink, blue_ink, Color{}};
    const std::array streams{VertexStream{std::as_bytes(std::span(points)), sizeof(vec2)},
                             VertexStream{std::as_bytes(std::span(colors)), sizeof(Color)}};
    const std::array attributes{VertexAttribute{VK_FORMAT_R32G32_SFLOAT},
                                VertexAttribute{VK_FORMAT_R8G8B8A8_UNORM, 0, 1}};
    PrimitiveCommand command{.streams = streams,
                             .attributes = attributes,
                             .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                             .first = 1,
                             .count = 2};
    command.effect.shader = compositor.create_shader(
        {{"dots.vert", "layout(location = 0) in vec2 point; layout(location = 1) in vec4 color;\n"
                       "void main() { emit(vec3(point, 0), vec2(0), color); }"}});
    const std::array<std::uint16_t, 4> narrow{1, 2, 0, 3};
    const std::array<std::uint32_t, 4> wide{1, 2, 0, 3};
    for (const auto& indices : std::array<decltype(command.indices), 2>{std::span(narrow), std::span(wide)}) {
        command.indices = indices;
        queue.clear();
        queue.add(command);
        EXPECT_TRUE(
            shows(flat(), [](uvec2 at) { return at == uvec2(1) ? red : (at == uvec2(5) ? blue : nothing); }));
    }
    command.count = 4;
    EXPECT_THAT([&] { queue.add(command); }, throws_error("range of 4 from 1"));
}

TEST_F(Queue, AUsersShaderGetsItsParametersAndEqualOnesShareADraw) {
    const Ref<DrawShader> shader = compositor.create_shader(
        {.fragment = {"swap.frag", "vec4 shade(vec4 color, vec2 uv) { return color.bgra + parameter(0); }"}});
    const std::array corners{DrawVertex{{0, 0, 0}, {}, red_ink}, DrawVertex{{128, 0, 0}, {}, red_ink},
                             DrawVertex{{0, 128, 0}, {}, red_ink}};
    for (const float more : {0.0F, 1.0F, 1.0F}) {
        queue.add(TrianglesCommand{.vertices = corners, .effect = {shader, std::array{vec4(0, more, 0, 0)}}});
    }
    EXPECT_TRUE(is_all(flat(), {0, 1, 1, 1}));
    EXPECT_EQ(compositor.stats().batches, 2);
    EXPECT_THAT([&] { std::ignore = compositor.create_shader({.fragment = {"bad.frag", "\nnonsense"}}); },
                throws_error("bad.frag"));
}

TEST_F(Queue, MeshesAreLitAndShadowedLikeTheScene) {
    const Ref<Geometry> cube = geometry(shapes::cube(vec3(0.5F)), matte(red));
    const mat4 place = compose({0, 0, 0.6});
    add_wall(matte());
    add_sun({1, -1, -2}, pi, true);
    queue.add(MeshCommand{.geometry = cube, .transform = place});
    const Image commanded = with_scene();
    instances.add({.geometry = cube, .transform = place});
    EXPECT_EQ(count_different(commanded, render_bytes()), 0);
    EXPECT_LT(commanded.at({44, 44}).g, 0.1F);
}

TEST_F(Queue, AMeshDrawnApartCastsShadowsOnTheSceneAndReceivesItsShadows) {
    const MeshCommand plate{
        .geometry = square, .material = matte(red), .transform = behind_pixels({vec2(16), vec2(24)}, 0.5F)};
    add_wall(matte());
    add(shapes::quad(), matte(), behind_pixels({vec2(4), vec2(8)}, 1.5F));
    add_sun({1, -1, -2}, pi, true);
    queue.add(plate);
    const Image expected = with_scene();
    ASSERT_GT(expected.at({34, 34}).r, 0.5F);
    ASSERT_LT(expected.at({24, 24}).r, 0.1F); // on the plate
    ASSERT_LT(expected.at({44, 44}).r, 0.1F); // on the wall

    std::array<MeshCommand, 5> ways{plate, plate, plate, plate, plate};
    ways[0].batched = false;
    ways[1].depth_test = false;
    ways[2].depth_write = false;
    ways[3].order.global_z = 1;
    for (const MeshCommand& mesh : ways) {
        queue.clear();
        queue.push(GroupCommand{.scissor = &mesh == &ways[4] ? std::optional(whole) : std::nullopt,
                                .order = {.is_3d = true}});
        queue.add(mesh);
        queue.pop();
        EXPECT_EQ(count_different(with_scene(), expected, 0.01F), 0) << &mesh - ways.data();
    }
}

TEST_F(Queue, AMeshSetsItsOwnDepthAndCullState) {
    add_wall(unlit(red), 1);
    MeshCommand mesh{.geometry = square, .material = unlit(green)};
    const auto seen = [&] {
        queue.clear();
        queue.add(mesh);
        return center_of(with_scene());
    };
    EXPECT_EQ(seen(), red);
    mesh.depth_test = false;
    EXPECT_EQ(seen(), green);
    mesh.transform = compose(dvec3(0), quat(0, 0, 1, 0));
    EXPECT_EQ(seen(), red);
    mesh.cull_back_faces = false;
    EXPECT_EQ(seen(), green);
}

TEST_F(Queue, TrianglesIn3DMeetTheSceneWhereItsMeshesWould) {
    look({100, 1, 3}, {100, 0, 0});
    view().viewport = {{0.25F, 0}, {0.75F, 1}};
    frame.packet.origin = {100, 0, 0};
    add(shapes::sphere(), unlit(red), compose({100, 0, 0}));
    queue.add(MeshCommand{.geometry = square, .material = unlit(green), .transform = compose({0.4, 0, 0.2})});
    const Image expected = with_scene();
    const auto batch = std::make_shared<QuadBatch>();
    batch->push_back(quad_over({vec2(-0.5F), vec2(1)}, green_ink));
    queue.clear();
    queue.add(BatchCommand{.batch = batch, .transform = compose({0.4, 0, 0.2}), .order = {.is_3d = true}});
    EXPECT_LE(count_different(with_scene(), expected, 0.01F), 3);
}

TEST_F(Queue, AGroupIsFilledByIdAndItsTargetShowsInTheSameFrame) {
    const Ref<Texture> texture = resources.create_texture(Image::blank(uvec2(8)));
    Target target(resources, texture);
    for (const Color color : {red_ink, green_ink}) {
        queue.clear();
        queue.add(quad_over(whole, {}, {0, 0, 8, 8}),
                  {.texture = texture->handle(), .smoothing = Smoothing::nearest});
        const GroupId group = queue.add(GroupCommand{.target = &target, .background = blue_ink});
        queue.push(group);
        queue.add(quad_over({vec2(0), {4, 8}}, color));
        queue.pop();
        EXPECT_TRUE(shows(flat(), [&](uvec2 pixel) { return pixel.x < 32 ? value_of(color) : blue; }));
    }
}

TEST_F(Queue, MistakesAreNamedAndTheNextFrameIsWhole) {
    EXPECT_THAT([&] { queue.pop(); }, throws_error("no group to pop"));
    const std::array<DrawVertex, 3> corners{};
    EXPECT_THAT([&] { queue.add(TrianglesCommand{corners, std::array{0U, 1U, 3U}}); },
                throws_error("index 3"));
    EXPECT_THAT([&] { queue.add(PrimitiveCommand{}); }, throws_error("vertex stage"));
    const GroupId stale = queue.push(GroupCommand{});
    EXPECT_THAT([&] { std::ignore = flat(); }, throws_error("still open"));
    queue.clear();
    EXPECT_THAT([&] { queue.push(stale); }, throws_error("cleared"));

    const Ref<Texture> texture = resources.create_texture(row_of({green}));
    queue.add(quad_over(whole), {texture->handle()});
    queue.add(MeshCommand{.geometry = square, .material = unlit(green)});
    EXPECT_THAT([&] { std::ignore = flat(); }, throws_error("needs a frame with a view"));
    EXPECT_TRUE(is_all(with_scene(), green));
    Target floats = make_target();
    EXPECT_THAT([&] { compositor.draw(floats, queue, frame); }, throws_error("rgba8"));
}

} // namespace
} // namespace tessera::test
