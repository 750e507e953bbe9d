#include "fixture.hpp"
#include "tessera/draw2d/particles.hpp"

#include <cstdlib>

namespace {

/// Counts this thread's calls of operator new, which has no other place to keep a count.
thread_local std::size_t allocations = 0;

} // namespace

void* operator new(std::size_t size) {
    ++allocations;
    return std::malloc(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace tessera::test {
namespace {

class Nodes : public CanvasTest {
protected:
    static ColorLayer& add_box(Node2D& parent, const Rect& rect, Color color) {
        auto& box = parent.add<ColorLayer>(color);
        box.position = rect.position;
        box.size = rect.size;
        return box;
    }

    [[nodiscard]] Image draw_root() {
        root.draw(canvas);
        return finish();
    }

    Node2D root;
};

TEST_F(Nodes, ChildrenInheritTransformOpacityAndVisibility) {
    root.position = {32, 32};
    root.rotation = pi / 2;
    root.scale = vec2(2);
    root.opacity = 0.5F;
    ColorLayer& box = add_box(root, {{10, 0}, {4, 2}}, red_ink);
    box.anchor = {0.5F, 1};
    box.opacity = 0.8F;
    EXPECT_TRUE(shows(
        draw_root(), [](uvec2 at) { return holds({{32, 48}, {4, 8}}, at) ? vec4(1, 0, 0, 0.4F) : nothing; }));
    EXPECT_LT(glm::distance(box.to_world() * vec2(0), vec2(32, 52)), 0.001F);
    root.visible = false;
    EXPECT_EQ(count_covered(draw_root()), 0);
}

TEST_F(Nodes, LocalZOrdersSiblingsAndGlobalZOverridesTheTree) {
    ColorLayer& parent = add_box(root, whole, red_ink);
    ColorLayer& first = add_box(parent, whole, green_ink);
    ColorLayer& second = add_box(parent, whole, blue_ink);
    EXPECT_TRUE(is_all(draw_root(), blue));
    first.set_local_z(1);
    EXPECT_TRUE(is_all(draw_root(), green));
    first.set_local_z(-1);
    second.set_local_z(-2);
    EXPECT_TRUE(is_all(draw_root(), red));
    second.global_z = 1;
    EXPECT_TRUE(is_all(draw_root(), blue));
    second.detach();
    EXPECT_TRUE(is_all(draw_root(), red));
}

TEST_F(Nodes, AChildWithItsOwnGlobalZStaysInsideItsClip) {
    auto& clip = root.add<Clip>(vec2(20, 30));
    add_box(clip, whole, red_ink).global_z = 5;
    add_box(clip, whole, green_ink);
    EXPECT_TRUE(shows(draw_root(), [&](uvec2 at) { return holds(clip.area(), at) ? red : nothing; }));
    clip.stencil = std::make_unique<Node2D>();
    add_box(*clip.stencil, {{0, 10}, {64, 54}}, {});
    clip.inverted = true;
    EXPECT_TRUE(shows(draw_root(), [&](uvec2 at) { return at.y < 10 ? red : nothing; }));
}

TEST_F(Nodes, TheCameraCentresZoomsAndCulls) {
    add_box(root, {{1000, 500}, {8, 8}}, red_ink);
    add_box(root, whole, green_ink);
    root.draw(canvas, {.center = {1000, 500}, .zoom = 2});
    EXPECT_TRUE(shows(finish(), [](uvec2 at) { return holds({vec2(32), vec2(16)}, at) ? red : nothing; }));
    EXPECT_EQ(compositor.stats().vertices, 4);
}

TEST_F(Nodes, ManySpritesKeepTheirOrderAmongOtherNodes) {
    const auto pixel = std::make_shared<SpriteFrame>(resources.create_texture(row_of({white})));
    Image expected = Image::blank(size);
    for (int index = 0; index < 40'000; ++index) {
        const uvec2 at = random_point(0, 63.9F);
        const Color color{random_color().r, random_color().g};
        if (index % 9973 == 5) {
            add_box(root, {at, vec2(1)}, color);
        } else {
            auto& sprite = root.add<Sprite>(pixel);
            sprite.position = vec2(at) + 0.5F;
            sprite.style.tint = color;
        }
        expected.set(at, value_of(color));
    }
    EXPECT_EQ(count_different(draw_root(), expected), 0);
    EXPECT_EQ(compositor.stats().batches, 1);
}

TEST_F(Nodes, AGridMovesWhatItsSubtreeDrew) {
    auto& grid = root.add<GridDistortion>(resources, uvec2(32));
    add_box(grid, {{4, 4}, {8, 100}}, green_ink);
    grid.move = [](vec2 point, float seconds) { return point + vec2(10 * seconds, 0); };
    root.update(2);
    EXPECT_TRUE(shows(draw_root(), [](uvec2 at) { return holds({{24, 4}, {8, 28}}, at) ? green : nothing; }));
}

TEST_F(Nodes, AnAnimationStepsAndLoops) {
    const Ref<Texture> strip = resources.create_texture(row_of({red, green}));
    const auto part = [&](std::uint32_t x) {
        return std::make_shared<SpriteFrame>(strip, uvec2(x, 0), uvec2(1));
    };
    root.add<AnimatedSprite>(SpriteAnimation{{part(0), part(1)}, 2}).size = vec2(128);
    for (const vec4& expected : {green, red, green}) {
        root.update(0.51F);
        EXPECT_TRUE(is_all(draw_root(), expected));
    }
}

TEST_F(Nodes, ParticlesFollowTheirRateLifeAndPath) {
    auto& spray = root.add<Particles>(
        ParticleDesc{.rate = 50, .life = 2, .velocity = {10, 0, 0}, .acceleration = {0, 8, 0}});
    for (int step = 0; step < 30; ++step) {
        root.update(0.1F);
    }
    EXPECT_NEAR(static_cast<double>(spray.particles().size()), 100, 1);
    for (const Particles::Particle& particle : spray.particles()) {
        EXPECT_TRUE(is_near(particle.position, vec3(10, 4 * particle.age, 0) * particle.age));
    }
    EXPECT_GT(draw_root().at({10, 4}).a, 0.9F);
}

TEST_F(Nodes, BillboardsFaceTheCameraAndHideBehindTheScene) {
    look({5, 0, 0}, {0, 0, 0}, {.ortho_height = 2});
    add(shapes::cube({0.1F, 2, 1}), unlit(red), compose({1, 0, 0.5}));
    Particles puff({.start_size = 1, .start_color = green_ink});
    puff.burst(1);
    puff.draw_billboards(canvas.queue(), view().viewpoint);
    EXPECT_TRUE(shows(compositor.render(canvas.queue(), size, frame), [](uvec2 at) {
        return at.x < 32 ? red : (holds({vec2(16), vec2(32)}, at) ? green : nothing);
    }));
}

TEST_F(Nodes, ASteadyFrameIsRecordedWithoutAllocatingAndTakesNoMoreGpuMemory) {
    auto& clip = root.add<Clip>(vec2(40));
    clip.add<Label>("steady");
    clip.add<Sprite>(resources.default_texture()).global_z = 2;
    root.add<Drawing>([](Canvas& own) { own.circle(vec2(20), 9, {}); });
    Target target(resources, TargetDesc{size});
    std::uint64_t gpu_bytes = 0;
    for (int count = 0; count < 20; ++count) {
        const std::size_t before = allocations;
        canvas.begin(size);
        root.draw(canvas);
        const std::size_t made = allocations - before;
        compositor.draw(target, canvas.queue());
        gpu_bytes = count <= 12 ? renderer.device().allocated_bytes() : gpu_bytes;
        EXPECT_EQ(made > 0, count == 0);
        EXPECT_LE(renderer.device().allocated_bytes(), gpu_bytes);
    }
}

} // namespace
} // namespace tessera::test
