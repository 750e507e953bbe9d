#include "support/render.hpp"
#include "tessera/core/parallel.hpp"
#include "tessera/scene/scene.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

using testing::UnorderedElementsAre;

class Scenes : public RenderTest {
protected:
    Scenes() { scene.settings = frame.settings; }

    /// It shows -2 to 2 in x and y.
    Entity add_camera(Camera camera = {}) {
        camera.projection.ortho_height = 4;
        return scene.create({{0, 0, 5}}, std::move(camera));
    }
    Entity add_card(const dvec3& position, const vec4& color) {
        return scene.create({position}, MeshRenderer{quad, unlit(color)});
    }
    Image picture() { return keep(scene.render({uvec2(64), PixelFormat::rgba32f})); }
    vec4 color_at(float x, float y) { return picture().at({32 + 16 * x, 32 - 16 * y}); }
    vec3 position_of(Entity entity) const { return scene.world_matrix(entity)[3]; }
    std::vector<Entity> children_of(Entity entity) {
        const std::span<const Entity> children = scene.transform(entity).children();
        return {children.begin(), children.end()};
    }

    Scene scene{renderer};
    Ref<Geometry> quad = resources.default_geometry();
};

TEST_F(Scenes, CreatesEntitiesWithTagsAndListsSubtrees) {
    struct Tag {};
    const Entity child = scene.create({}, Tag{}, Name{"child"});
    const Entity root = scene.create();
    scene.set_parent(child, root);
    EXPECT_TRUE((scene.registry().all_of<Tag, Name>(child)));
    EXPECT_EQ(scene.subtree(root), (std::vector{root, child}));
}

TEST_F(Scenes, ChildrenAreScaledRotatedAndMovedByTheirParents) {
    const Entity root = scene.create({{10, 0, 0}, glm::angleAxis(pi / 2, vec3(0, 0, 1)), {2, 3, 1}});
    const Entity child = scene.create({{1, 0, 0}});
    const Entity grandchild = add_card({0, 1, 0}, red);
    scene.set_parent(grandchild, child);
    scene.set_parent(child, root);
    EXPECT_TRUE(is_near(position_of(grandchild), {7, 2, 0}));
    EXPECT_TRUE(is_near(vec3(scene.bounds().center()), {7, 2, 0}));
    EXPECT_TRUE(is_near(vec3(scene.bounds().size()), {3, 2, 0}));
    EXPECT_EQ(scene.transform(child).parent(), root);

    scene.set_parent(child, entt::null);
    EXPECT_TRUE(is_near(vec3(scene.bounds().center()), {1, 1, 0}));
    EXPECT_TRUE(children_of(root).empty());
}

TEST_F(Scenes, ACycleIsRefusedAndChangesNothing) {
    const std::array chain{scene.create(), scene.create(), scene.create()};
    scene.set_parent(chain[1], chain[0]);
    scene.set_parent(chain[2], chain[1]);
    EXPECT_THAT([&] { scene.set_parent(chain[0], chain[2]); }, throws_error("cycle"));
    EXPECT_THAT([&] { scene.set_parent(chain[1], chain[2]); }, throws_error("cycle"));
    EXPECT_THAT([&] { scene.set_parent(chain[2], chain[2]); }, throws_error("cycle"));
    EXPECT_THAT(children_of(chain[0]), UnorderedElementsAre(chain[1]));
    EXPECT_THAT(children_of(chain[1]), UnorderedElementsAre(chain[2]));
}

TEST_F(Scenes, DestroyingTakesDescendantsButTheRegistryOnlyOrphansThem) {
    add_camera();
    const Entity root = scene.create({{1, 0, 0}});
    const std::array children{add_card({0, 1, 0}, red), add_card({0, 0, 0}, green),
                              add_card({0, -1, 0}, blue)};
    const Entity grandchild = add_card({-2, 0, 0}, white);
    for (const Entity child : children) {
        scene.set_parent(child, root);
    }
    scene.set_parent(grandchild, children[0]);
    EXPECT_TRUE(is_near(color_at(-1, 1), white));

    scene.destroy(children[0]);
    EXPECT_FALSE(scene.registry().valid(grandchild));
    EXPECT_THAT(children_of(root), UnorderedElementsAre(children[1], children[2]));
    EXPECT_EQ(count_covered(picture()), 2 * 16 * 16);
    EXPECT_THAT([&] { std::ignore = scene.transform(grandchild); }, throws_error("destroyed"));
    EXPECT_THAT([&] { scene.set_parent(children[1], grandchild); }, throws_error("destroyed"));

    scene.registry().destroy(root);
    EXPECT_TRUE(is_near(color_at(0, -1), blue));
    scene.registry().clear();
    EXPECT_EQ(count_covered(picture()), 0);
}

TEST_F(Scenes, AVeryLongChainAndAVeryWideFamilyUpdate) {
    const Entity root = scene.create();
    Entity tip = root;
    for (int link = 0; link < 50'000; ++link) {
        const Entity next = scene.create({{1, 0, 0}});
        scene.set_parent(next, std::exchange(tip, next));
    }
    std::vector<Entity> leaves;
    for (int leaf = 0; leaf < 5000; ++leaf) {
        scene.set_parent(leaves.emplace_back(scene.create({}, MeshRenderer{quad})), tip);
    }
    scene.transform(root).set_position({0, 7, 0});
    EXPECT_TRUE(is_near(vec3(scene.bounds().center()), {50'000, 7, 0}));
    scene.set_parent(tip, root);
    parallel_for(leaves.size(),
                 [&](std::size_t leaf) { scene.transform(leaves[leaf]).set_position({0, 0, 3}); });
    EXPECT_TRUE(is_near(vec3(scene.bounds().min), {0.5F, 6.5F, 3}));
    scene.destroy(root);
    EXPECT_TRUE(scene.bounds().empty());
}

TEST_F(Scenes, OnlyWhatMovedIsRecomputed) {
    const Entity still = add_card({0, 0, 0}, red);
    const Entity moving = add_card({0, 0, 0}, green);
    std::ignore = scene.bounds();
    // A change behind the setters' back would show if the scene looked at this entity again.
    const_cast<Pose&>(scene.transform(still).pose()).position.y = 100;
    scene.transform(moving).set_position({5, 0, 0});
    EXPECT_TRUE(is_near(vec3(scene.bounds().max), {5.5F, 0.5F, 0}));
}

TEST_F(Scenes, AMeshRendererCanBePatchedHiddenAndRemoved) {
    add_camera();
    const Entity card = add_card({1, 1, 0}, red);
    EntityRegistry& registry = scene.registry();
    EXPECT_TRUE(is_near(color_at(1, 1), red));
    registry.patch<MeshRenderer>(card, [&](MeshRenderer& mesh) { mesh.material = unlit(green); });
    EXPECT_TRUE(is_near(color_at(1, 1), green));
    registry.patch<MeshRenderer>(card, [](MeshRenderer& mesh) { mesh.visible = false; });
    EXPECT_EQ(count_covered(picture()), 0);
    scene.transform(card).set_position({-1, 1, 0});
    registry.replace<MeshRenderer>(card, quad, unlit(blue));
    EXPECT_TRUE(is_near(color_at(-1, 1), blue));
    registry.remove<MeshRenderer>(card);
    EXPECT_EQ(count_covered(picture()), 0);

    registry.emplace<MeshRenderer>(registry.create(), quad, unlit(white)); // with no Transform of its own
    EXPECT_TRUE(is_near(color_at(0, 0), white));
    EXPECT_EQ(scene.frame(uvec2(64)).instances->size(), 1);
}

TEST_F(Scenes, WithNoCameraOrLightAModelIsFramedAndLit) {
    const Ref<Model> model = resources.create_model(
        {.meshes = {{.primitives = {{shapes::sphere()}, {shapes::torus({.radius = 0.8F})}}}},
         .nodes = {{.name = "base", .position = {100, 0, 0}},
                   {.name = "planet", .parent = 0, .scale = vec3(9), .mesh = 0}}});
    const Entity root = scene.add(model, {{0, 50, 0}});
    EXPECT_TRUE(is_near(vec3(scene.bounds().center()), {100, 50, 0}));
    EXPECT_EQ(scene.registry().get<Name>(children_of(root).at(0)).value, "base");
    const Image framed = picture();
    EXPECT_GT(center_of(framed).r, 0.2F);
    EXPECT_GT(count_covered(framed), 64 * 64 / 8);
    EXPECT_EQ(count_pixels(framed,
                           [](uvec2 pixel, const vec4& color) {
                               return color.a > 0 && (pixel.x % 63 == 0 || pixel.y % 63 == 0);
                           }),
              0);
}

TEST_F(Scenes, CamerasFollowTheirParentsAndDrawInOrder) {
    add_card({10, 0, 0}, red);
    const Entity inset = add_camera({.viewport = {.size = vec2(0.5F)}, .background = {blue}, .order = 1});
    const Entity rig = scene.create({.position = {10, 0, 0}, .scale = vec3(3)});
    scene.set_parent(add_camera(), rig);
    EXPECT_TRUE(is_near(color_at(-0.25F, 0.25F), blue));
    EXPECT_TRUE(is_near(color_at(0.25F, -0.25F), red));
    scene.registry().get<Camera>(inset).active = false;
    EXPECT_EQ(count_covered(picture()), 16 * 16);
}

TEST_F(Scenes, ACamerasTextureIsCurrentInTheFirstFrame) {
    const Ref<Texture> screen = resources.create_texture(Image::blank(uvec2(16)));
    const Entity subject = add_card({50, 0, 0}, green);
    scene.transform(add_camera({.background = {blue}, .texture = screen})).set_position({50, 0, 5});
    scene.create({.scale = vec3(4)},
                 MeshRenderer{quad, resources.create_pbr({.base_color_map = {screen}, .unlit = true})});
    add_camera();
    EXPECT_TRUE(is_near(color_at(0, 0), green));
    Target target = make_target();
    scene.draw(target);
    scene.transform(subject).set_position({51, 1, 0});
    scene.submit(target);
    EXPECT_TRUE(is_near(center_of(renderer.read(target)), blue));
    EXPECT_TRUE(is_near(renderer.read(target).at({48, 16}), green));
}

TEST_F(Scenes, LightsShineFromTheirEntitiesAlongMinusZ) {
    add_camera();
    scene.create({.scale = vec3(4)}, MeshRenderer{quad, matte()});
    const Entity arm = scene.create({.rotation = glm::angleAxis(pi / 3, vec3(0, 1, 0))});
    const Entity lamp = scene.create({{0, 0, 2}}, Light{.intensity = pi});
    scene.set_parent(lamp, arm);
    EXPECT_NEAR(color_at(0, 0).r, 0.5F, 0.02F);
    scene.registry().replace<Light>(
        lamp, Light{.type = LightType::spot, .intensity = pi, .inner_degrees = 5, .outer_degrees = 10});
    EXPECT_NEAR(color_at(0, 0).r, 0.5F / 4, 0.01F);
    EXPECT_EQ(color_at(0, 1).r, 0);
}

TEST_F(Scenes, PickingGivesTheEntityEvenInAReusedPlace) {
    add_camera();
    scene.destroy(add_card({0, 0, 0}, red));
    const Entity card = add_card({1, 1, -2}, green);
    const ScenePick hit = scene.pick(uvec2(64), {48, 16}).value();
    EXPECT_EQ(hit.entity, card);
    EXPECT_TRUE(is_near(vec3(hit.position), {1 + 1 / 32.0F, 1 - 1 / 32.0F, -2}));
    EXPECT_FALSE(scene.pick(uvec2(64), {32, 32}));
}

} // namespace
} // namespace tessera::test
