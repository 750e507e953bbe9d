#include "support/render.hpp"
#include "tessera/scene/scene.hpp"

namespace tessera::test {
namespace {

using Property = Animation::Property;

/// A clip that takes a node's property from one value to another in two seconds.
Animation clip(std::string name, std::uint32_t node, Property property, std::vector<float> values) {
    return {
        std::move(name), 2, {{0, 2}}, {{.node = node, .property = property, .values = std::move(values)}}};
}

/// Node 0 shows a white unit square; nodes 1 and 2 are free to be joints.
ModelData square_model(const MeshData& mesh = shapes::quad()) {
    ModelData model{.materials = {{.unlit = true}}, .meshes = {{.primitives = {{mesh, 0}}}}};
    model.nodes = {{.name = "square", .mesh = 0}, {.name = "left"}, {.name = "right"}};
    return model;
}

/// The left edge follows joint "left", and the right edge "right". Each vertex spreads that over six weights.
ModelData skinned_model(MeshData mesh = shapes::quad()) {
    mesh.influences = 6;
    for (const vec3& position : mesh.positions) {
        mesh.joints.insert(mesh.joints.end(), 6, position.x < 0 ? 0 : 1);
        mesh.weights.insert(mesh.weights.end(), 6, 1.0F / 6);
    }
    ModelData model = square_model(mesh);
    model.nodes[0].skin = 0;
    model.nodes[0].position = {100, 0, 0}; // which a skinned mesh must ignore
    model.skins = {{.joints = {1, 2}, .inverse_bind_matrices = {mat4(1), mat4(1)}}};
    return model;
}

class Animations : public RenderTest {
protected:
    Animations() {
        scene.settings = frame.settings;
        scene.create({{0, 0, 5}}, Camera{.projection = {.ortho_height = 8}});
    }

    ModelInstance& add_model(ModelData data, const Pose& pose = {}) {
        return scene.model_instance(scene.add(resources.create_model(std::move(data)), pose));
    }

    /// The left, bottom, right and top of all that the picture shows, in metres.
    vec4 extent() {
        const Image picture = keep(scene.render({uvec2(64), PixelFormat::rgba32f}));
        vec4 box(4, 4, -4, -4);
        std::ignore = count_pixels(picture, [&](uvec2 pixel, const vec4& color) {
            const vec2 corner = vec2(pixel.x, 63 - pixel.y) / 8.0F - 4.0F;
            box = color.a > 0
                      ? vec4(glm::min(vec2(box), corner), glm::max(vec2(box.z, box.w), corner + 0.125F))
                      : box;
            return true;
        });
        return box;
    }

    static vec4 square_at(float x, float y) { return {x - 0.5F, y - 0.5F, x + 0.5F, y + 0.5F}; }

    Scene scene{renderer};
};

TEST_F(Animations, PlayLoopSeekAndStop) {
    ModelData data = square_model();
    data.animations = {clip("slide", 0, Property::position, {0, 0, 0, 2, 0, 0})};
    ModelInstance& model = add_model(data);
    model.play("slide");
    scene.advance(0.5F);
    EXPECT_EQ(extent(), square_at(0.5F, 0));
    scene.advance(2.5F);
    EXPECT_EQ(extent(), square_at(1, 0));

    model.play(0U, {.loop = false, .speed = 2});
    scene.advance(5);
    EXPECT_EQ(extent(), square_at(2, 0));
    model.seek(1.5F);
    EXPECT_EQ(extent(), square_at(1.5F, 0));
    model.stop();
    EXPECT_EQ(extent(), square_at(0, 0));
    EXPECT_THAT([&] { model.play("jump"); }, throws_error("no animation \"jump\"", "0 \"slide\""));
}

TEST_F(Animations, ACrossFadeMixesBothClipsAsTheyRunAndCanBeCutShortWithoutAJump) {
    ModelData data = square_model();
    data.animations = {clip("right", 0, Property::position, {0, 0, 0, 4, 0, 0}),
                       clip("up", 0, Property::position, {0, 0, 0, 0, 4, 0})};
    ModelInstance& model = add_model(data);
    model.play("right");
    scene.advance(0.5F);
    model.play("up", {.fade_seconds = 1});
    EXPECT_EQ(extent(), square_at(1, 0));
    scene.advance(0.5F);
    EXPECT_EQ(extent(), square_at(1, 0.5F));
    model.stop(1);
    scene.advance(0.5F);
    EXPECT_EQ(extent(), square_at(0.5F, 0.25F));
}

TEST_F(Animations, ASkinFollowsItsJointsHoweverTheyAreMovedAndSoDoItsBounds) {
    ModelData data = skinned_model();
    data.animations = {clip("stretch", 2, Property::position, {0, 0, 0, 3, 0, 0})};
    ModelInstance& model = add_model(data);
    EXPECT_EQ(extent(), square_at(0, 0));
    model.play(0U);
    model.seek(2);
    EXPECT_EQ(extent(), vec4(-0.5F, -0.5F, 3.5F, 0.5F));
    scene.transform(model.node("left")).set_position({-2, 0, 0});
    EXPECT_EQ(extent(), vec4(-2.5F, -0.5F, 3.5F, 0.5F));
    EXPECT_NEAR(scene.bounds().size().x, 6, 1e-5);
}

TEST_F(Animations, ASkinThatWalksIntoViewOrIsMirroredIsNotCulled) {
    ModelInstance& model = add_model(skinned_model(), {{-500, 0, 0}});
    for (const vec3& scale : {vec3(1), vec3(-2, 2, 2)}) {
        for (const char* joint : {"left", "right"}) {
            scene.transform(model.node(joint)).set_pose({{501, 1, 0}, unrotated, scale});
        }
        EXPECT_EQ(extent(), 1.0F + square_at(0, 0) * scale.y);
    }
}

TEST_F(Animations, SkinningTurnsNormals) {
    ModelData data = skinned_model();
    data.materials = {{.specular = 0}};
    ModelInstance& model = add_model(data);
    scene.lighting.lights = {{.light = {.intensity = pi}, .direction = {0, 0, -1}}};
    for (const char* joint : {"left", "right"}) {
        scene.transform(model.node(joint)).set_rotation(look_along({std::sin(pi / 3), 0, -std::cos(pi / 3)}));
    }
    EXPECT_TRUE(is_near(vec3(center_of(scene.render({uvec2(64), PixelFormat::rgba32f}))), vec3(0.5F)));
}

TEST_F(Animations, MorphTargetsAddUpAndComeBeforeTheSkin) {
    MeshData mesh = shapes::quad();
    mesh.morph_targets = {{std::vector(4, vec3(1, 0, 0))}, {std::vector(4, vec3(0, 1, 0))}};
    ModelData data = skinned_model(mesh);
    data.nodes[0].morph_weights = {0.5F, 0};
    data.nodes[1].scale = data.nodes[2].scale = vec3(2);
    data.animations = {clip("morph", 0, Property::weights, {0, 0, 1, -2})};
    ModelInstance& model = add_model(data);
    EXPECT_EQ(extent(), 2.0F * square_at(0.5F, 0));
    model.set_morph_weights("square", std::array{-1.0F, 1.0F});
    EXPECT_EQ(extent(), 2.0F * square_at(-1, 1));
    model.play(0U);
    model.seek(1);
    EXPECT_EQ(extent(), 2.0F * square_at(0.5F, -1));
}

TEST_F(Animations, InstancesOfOneModelKeepTheirOwnPosesWhenThePoolIsRepacked) {
    const Ref<Model> model = resources.create_model(skinned_model());
    const Entity upper = scene.add(model, {{0, 2, 0}});
    const Entity lower = scene.add(model, {{0, -2, 0}});
    scene.transform(scene.model_instance(upper).node("left")).set_position({-1, 0, 0});
    scene.transform(scene.model_instance(lower).node("right")).set_position({2, 0, 0});
    EXPECT_EQ(extent(), vec4(-1.5F, -2.5F, 2.5F, 2.5F));

    const Ref<Geometry> large =
        resources.create_geometry({.mesh = shapes::plane({.segments = uvec2(200)}), .automatic_lods = false});
    scene.destroy(lower);
    EXPECT_EQ(extent(), vec4(-1.5F, 1.5F, 0.5F, 2.5F));
}

TEST_F(Animations, AFilesLightsKeepTheirUnitsUnlessTheyWouldBlind) {
    const auto seen_under = [&](float lux, float exposure) {
        ModelData data = square_model();
        data.materials = {{.specular = 0}};
        data.lights = {{.kind = ModelData::Light::Kind::directional, .intensity = lux}};
        data.nodes[1].light = 0;
        const Entity root = scene.add(resources.create_model(data));
        scene.lighting.environment = uniform_environment(0);
        scene.settings.exposure = exposure;
        const float seen = center_of(scene.render({uvec2(64), PixelFormat::rgba32f})).r;
        scene.destroy(root);
        return seen;
    };
    EXPECT_NEAR(seen_under(2 * pi, 0), 2, 0.01F);
    EXPECT_NEAR(seen_under(683 * pi, 0), 1, 0.01F);
    EXPECT_NEAR(seen_under(1024 * pi, -10), 1, 0.01F);
}

TEST_F(Animations, AFilesScenesVariantsInstancesAndCamerasCanBeChosen) {
    ModelData data = square_model();
    data.materials.push_back({.base_color = red, .unlit = true});
    data.variants = {"red"};
    data.meshes[0].primitives[0].variant_materials = {1};
    data.nodes[1].mesh = 0;
    data.nodes[1].instances = {{{-2, 0, 0}}, {{0, 3, 0}}};
    data.nodes[2].camera = 0;
    data.nodes[2].position = {1, 2, 3};
    data.cameras = {{.vertical_fov = pi / 2, .near = 0.1F}};
    data.scenes = {{"one", {0, 2}}, {"many", {1}}};
    const Ref<Model> model = resources.create_model(data);

    const Entity many = scene.add(model, {}, "many");
    EXPECT_EQ(extent(), vec4(-2.5F, -0.5F, 0.5F, 3.5F));
    scene.destroy(many);

    ModelInstance& one = scene.model_instance(scene.add(model));
    one.set_variant("red");
    EXPECT_TRUE(is_near(center_of(scene.render({uvec2(64), PixelFormat::rgba32f})), red));
    one.set_variant({});
    EXPECT_TRUE(is_near(center_of(scene.render({uvec2(64), PixelFormat::rgba32f})), white));
    EXPECT_EQ(scene.viewpoint(one.camera(0U)).position, dvec3(1, 2, 3));
    EXPECT_FLOAT_EQ(scene.viewpoint(one.camera("right")).projection.fov_degrees, 90);
    EXPECT_THAT([&] { scene.add(model, {}, 2U); }, throws_error("no scene \"2\""));
}

} // namespace
} // namespace tessera::test
