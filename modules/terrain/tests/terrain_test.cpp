#include "support/render.hpp"
#include "support/voxels.hpp"
#include "tessera/terrain/terrain.hpp"

#include <thread>

namespace tessera::test {
namespace {

using namespace voxel;

constexpr ivec3 far_away{5'000'000 / 4096 * 4096, 0, -5'000'000 / 4096 * 4096};

/// Nothing is lit but by a white sky, and where nothing is drawn the picture is transparent.
class Terrains : public RenderTest {
protected:
    Terrains() {
        scene.settings = frame.settings;
        scene.lighting.environment = uniform_environment(1);
    }

    Terrain& add_terrain(WorldDesc world = flat_world(), const TerrainSettings& settings = {.distance = 40},
                         BlockTextures textures = {}) {
        return Terrain::add(scene, resources, {std::move(world), std::move(textures), settings});
    }
    /// Shows each block's texture as it is.
    Terrain& add_unlit_terrain(WorldDesc world = flat_world(),
                               const TerrainSettings& settings = {.distance = 40},
                               BlockTextures textures = {}) {
        Terrain& terrain = add_terrain(std::move(world), settings, std::move(textures));
        for (const Layer layer : {Layer::opaque, Layer::glowing, Layer::cut_out, Layer::transparent}) {
            RenderState state = terrain.material(layer).state();
            state.unlit = true;
            terrain.material(layer).set_state(state);
        }
        return terrain;
    }
    void aim(const dvec3& eye, const dvec3& subject, const Projection& projection = {.fov_degrees = 80}) {
        scene.transform(camera).set_pose(Pose::looking_at(eye, subject));
        scene.registry().get<Camera>(camera).projection = projection;
    }
    Image picture(uvec2 size = uvec2(64)) { return keep(scene.render({size, PixelFormat::rgba32f})); }
    /// A frame of a game, which does not wait for loading.
    Image next_frame() {
        scene.submit(target);
        return renderer.read(target);
    }

    Scene scene{renderer};
    Entity camera = scene.create({}, Camera{});
    Target target = make_target();
};

TEST_F(Terrains, ShowEachFacesTextureUprightAndUnmirrored) {
    WorldDesc world;
    const BlockId sign = world.blocks.add({"sign", {.top = "#ffff00"}});
    const auto quarters = [](uvec2 texel) {
        return std::array{red, green, blue, white}[texel.y % 2 * 2 + texel.x % 2];
    };
    add_unlit_terrain(std::move(world), {.distance = 8}, {{"sign", paint({2, 2}, quarters)}})
        .world()
        .fill({ivec3(-1), ivec3(1)}, sign);
    for (const Face face : {Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z}) {
        aim(5 * normal_of(face), dvec3(0), {.ortho_height = 2});
        EXPECT_TRUE(shows(picture(), [&](uvec2 pixel) { return quarters(pixel / 16U); }));
    }
    aim({0, 5, 0}, dvec3(0), {.ortho_height = 2});
    EXPECT_TRUE(is_all(picture(), red + green - black));
}

TEST_F(Terrains, ShowNoSkyFromInsideAClosedRoom) {
    World& world = add_terrain().world();
    // Its walls are one block thick, cross chunks, and are a patchwork full of T-junctions.
    const Box room = Box{{-20, 60, -14}, {23, 75, 17}}.moved(far_away);
    Dice dice(1);
    for_each_cell(room.grown(1), [&](ivec3 cell) {
        world.set(cell, room.contains(cell) ? air : BlockId{dice.roll(0, 12) == 0 ? clay : stone});
    });
    for (int round = 0; round < 24; ++round) {
        scene.settings.raster = raster_modes[1 + round % 2];
        const vec3 share =
            round % 3 == 0 ? glm::round(random_point(0, 1)) * 0.996F + 0.002F : random_point(0.01F, 0.99F);
        scene.transform(camera).set_pose(
            {dvec3(room.min) + dvec3(room.size()) * dvec3(share), random_rotation()});
        scene.registry().get<Camera>(camera).projection.fov_degrees = random(20, 110);
        EXPECT_EQ(count_covered(picture({512, 384})), 512 * 384) << "round " << round;
    }
}

TEST_F(Terrains, LookTheSameFiveMillionBlocksFromTheOrigin) {
    World& world = add_terrain().world();
    scene.lighting.lights = {{.direction = {-1, -2, -0.6}}};
    Dice dice(5);
    for (int edit = 0; edit < 40; ++edit) {
        dice.edit(world);
    }
    world.paste(world.copy({ivec3(-40), ivec3(40)}), far_away - 40);
    for (const double step : {0.0, 0.004}) {
        const dvec3 eye(25.3 + step, 30.1, 22.7);
        aim(eye, dvec3(0));
        const Image near = picture(uvec2(128));
        aim(dvec3(far_away) + eye, far_away);
        EXPECT_LE(count_different(near, picture(uvec2(128)), 0.01F), 4);
    }
}

TEST_F(Terrains, ShowWaterBehindGlassAcrossChunks) {
    World& world = add_unlit_terrain().world();
    world.fill({{-4, 28, 0}, {4, 36, 2}}, glass);
    world.fill({{-4, 28, -3}, {4, 36, 0}}, water);
    world.fill({{-4, 28, -4}, {4, 36, -3}}, clay);
    aim({0.01, 32.02, 9}, {0.01, 32.02, 0}, {.ortho_height = 6});
    // Each of the two shows its front alone, and lets through 127/255 of what is behind.
    constexpr float alpha = 128.0F / 255;
    EXPECT_TRUE(is_all(picture(), glm::mix(glm::mix(red, blue, alpha), green, alpha)));
    aim({0.01, 34, -1.52}, {0.01, 99, -1.52}, {.ortho_height = 1});
    EXPECT_TRUE(is_all(picture(), blue * alpha)) << "the surface shows from below";
}

TEST_F(Terrains, AreDarkInCornersAndCavesAndLitByLamps) {
    World& world = add_terrain().world();
    world.fill({{-9, -12, -9}, {9, -6, 9}}, air);
    world.fill({{-9, 0, -9}, {0, 1, 9}}, stone);
    aim({0, 9, 0}, dvec3(0), {.ortho_height = 8});
    const Image outside = picture();
    EXPECT_NEAR(outside.at({60, 32}).r, 1, 0.03);
    EXPECT_THAT(outside.at({32, 32}).r, testing::AllOf(testing::Gt(0.3), testing::Lt(0.55)));

    scene.lighting.lights = {{}}; // a sun with no shadows
    aim({0.5, -7, 0.5}, {0.5, -12, 0.5}, {.ortho_height = 16});
    EXPECT_LT(average(picture()).r, 0.02);
    world.set({0, -12, 0}, lamp);
    const Image lit = picture();
    for (const int blocks : {3, 6}) {
        const float level = (max_light - 0.5F - static_cast<float>(blocks) - 0.125F) /
                            max_light; // smoothed with the rows beside it
        EXPECT_NEAR(lit.at({32 + 4 * blocks, 32}).r, scene.lighting.block_light.r * level * level * level,
                    0.06);
    }
}

TEST_F(Terrains, ExchangeShadowsWithMeshes) {
    World& world = add_terrain().world();
    scene.lighting = {.lights = {{{.intensity = pi, .casts_shadows = true}, {}, {1, -1, 0}}}};
    scene.settings.shadow_map_size = 2048;
    scene.create({{-8, 6, 0}}, MeshRenderer{geometry(shapes::plane({.size = vec2(2)}), matte())});
    scene.create({{2, 0.5, 0}}, MeshRenderer{geometry(shapes::plane({.size = vec2(2)}), matte())});
    world.fill({{-11, 12, -1}, {-9, 13, 1}}, clay);
    aim({0, 3, 0}, dvec3(0), {.ortho_height = 8});
    const Image image = picture();
    EXPECT_GT(image.at({32, 6}).r, 0.6);
    EXPECT_LT(image.at({16, 32}).r, 0.02);
    EXPECT_LT(image.at({48, 32}).r, 0.02);
}

TEST_F(Terrains, LeaveNoCrackBetweenLevels) {
    WorldDesc world = flat_world();
    world.generator.generate = [](ColumnDraft& draft) {
        for_each_cell({ivec3(0), {chunk_side, 1, chunk_side}}, [&](ivec3 cell) {
            const ivec3 at = draft.block_of(cell);
            const auto height = static_cast<int>(14 * std::sin(at.x / 7.0) * std::cos(at.z / 9.0));
            draft.fill({{at.x, -32, at.z}, {at.x + 1, height, at.z + 1}}, stone);
        });
    };
    add_terrain(std::move(world), {.distance = 400, .detail_distance = 32});
    for (int round = 0; round < 6; ++round) {
        const dvec3 eye(round * 23, 110, round * -9);
        aim(eye, eye + dvec3(std::sin(round), -1.3, std::cos(round)), {.fov_degrees = 50});
        EXPECT_EQ(count_covered(picture(uvec2(400))), 400 * 400) << "round " << round;
    }
}

TEST_F(Terrains, ShowAnEditInTheNextFrameAtAnyLevel) {
    World& world = add_unlit_terrain(flat_world(), {.distance = 300, .detail_distance = 32}).world();
    for (const ivec3 wall : {ivec3(0, 0, -5), ivec3(0, 0, -250)}) {
        aim({0.5, 20, 0}, {0.5, 20, -1}, {.fov_degrees = 2});
        EXPECT_EQ(count_covered(picture()), 0);
        world.fill({wall - ivec3(16, 0, 0), wall + ivec3(16, 40, 1)}, clay);
        EXPECT_TRUE(is_all(next_frame(), red));
        world.undo();
        EXPECT_EQ(count_covered(next_frame()), 0);
    }
}

TEST_F(Terrains, EndUpAsAFreshOneAfterEditsDuringStreaming) {
    const TerrainSettings settings{.distance = 90, .detail_distance = 32, .upload_budget = 0};
    Terrain& edited = add_terrain(flat_world(), settings);
    aim({45, 30, 40}, dvec3(0));
    Dice dice(11);
    for (int edit = 0; edit < 60; ++edit) {
        dice.edit(edited.world());
        std::ignore = scene.prepare(uvec2(64));
    }
    const Image after_edits = picture(uvec2(128));
    const std::uint64_t quads = edited.stats().quads;
    const Region blocks = edited.world().copy({ivec3(-64), ivec3(64)});
    scene.destroy(edited.entity());
    EXPECT_EQ(count_covered(picture()), 0);

    Terrain& fresh = add_terrain(flat_world(), settings);
    fresh.world().paste(blocks, ivec3(-64));
    EXPECT_LE(count_different(after_edits, picture(uvec2(128)), 0.001F),
              8); // ties in depth may break otherwise
    EXPECT_EQ(fresh.stats().quads, quads);
}

TEST_F(Terrains, StreamChunksAsEntitiesNearestFirstAndUnloadThem) {
    struct Treasure {
        int coins;
    };
    Terrain& terrain =
        add_terrain(flat_world(), {.distance = 200, .detail_distance = 48, .upload_budget = 0});
    aim({5, 9, 5}, {5, 0, 5});
    while (terrain.stats().columns < 16) {
        const std::size_t before = terrain.stats().columns;
        std::ignore = scene.prepare(uvec2(64));
        ASSERT_LE(terrain.stats().columns, before + 1);
        std::this_thread::yield();
    }
    EXPECT_GT(terrain.stats().missing_columns, 0);
    EXPECT_FALSE(scene.registry().view<TerrainChunk>().empty());

    std::ignore = picture();
    const Entity chunk = terrain.chunk_at({5, -1, 5});
    EXPECT_EQ(scene.registry().get<TerrainChunk>(chunk).blocks, (Box{{0, -32, 0}, {32, 0, 32}}));
    scene.registry().emplace<Treasure>(chunk, 3);
    terrain.world().set({5, -1, 5}, clay);
    std::ignore = picture();
    EXPECT_EQ(scene.registry().get<Treasure>(terrain.chunk_at({5, -1, 5})).coins, 3);

    const std::size_t geometries = resources.geometries.stats().live;
    aim({4096 + 5, 9, 5}, {4096 + 5, 0, 5});
    std::ignore = picture();
    EXPECT_FALSE(scene.registry().valid(chunk));
    EXPECT_TRUE(terrain.chunk_at({5, -1, 5}) == entt::null);
    EXPECT_EQ(resources.geometries.stats().live, geometries);
}

TEST_F(Terrains, NeverOpenAHoleWhileTheCameraMoves) {
    Terrain& terrain =
        add_terrain(flat_world(), {.distance = 500, .detail_distance = 32, .upload_budget = 0});
    aim({0, 100, 0}, dvec3(0));
    std::ignore = picture();
    for (int step = 0; step < 40; ++step) {
        aim({step * 7, 100, 0}, {step * 7, 0, 0});
        ASSERT_EQ(count_covered(next_frame()), 64 * 64) << "step " << step;
    }
    EXPECT_GT(terrain.stats().missing_columns, 0);
}

TEST_F(Terrains, AreWholeWhenTheCameraTurnsFromTheSkyToASea) {
    add_unlit_terrain().world().fill({{-30, 0, -30}, {30, 1, 30}}, water);
    target = make_target(uvec2(400));
    aim({0.3, 9, 0.1}, {0.3, 99, 0.1});
    EXPECT_EQ(count_covered(picture()) + count_covered(next_frame()), 0);
    aim({0.3, 9, 0.1}, {0.3, 0, 0.1});
    EXPECT_NEAR(average(next_frame()).r, 0.48, 0.03);
}

TEST_F(Terrains, FollowTheirEntitysTransform) {
    Terrain& terrain = add_unlit_terrain();
    terrain.world().set({4000, -1, 0}, clay);
    scene.transform(terrain.entity()).set_pose({.position = {0, 7, 0}, .scale = vec3(0.25F)});
    aim({1000.125, 8, 0.125}, {1000.125, 0, 0.125}, {.ortho_height = 0.2F});
    EXPECT_TRUE(is_all(picture(), red));
}

TEST_F(Terrains, PassOnWhatIsWrong) {
    WorldDesc world;
    world.generator.generate = [](ColumnDraft&) { throw Error("no land today"); };
    world.blocks.add({"unpainted"});
    world.log = device_desc().log;
    Terrain& terrain = add_terrain(std::move(world));
    EXPECT_THAT(take_messages(), testing::ElementsAre(testing::HasSubstr("'unpainted'")));
    EXPECT_THAT([&] { std::ignore = picture(); }, throws_error("no land today"));
    terrain.settings().distance = 1e9;
    EXPECT_THAT([&] { std::ignore = picture(); }, throws_error("distance must be from 0 to 16384"));
    EXPECT_THAT(
        [&] {
            std::ignore = resources.create_geometry(
                LitQuads{{{.x = 31, .face = Face::positive_y, .width = 2}}, {1}, {0}}, {});
        },
        throws_error("quad 0", "chunk"));
}

} // namespace
} // namespace tessera::test
