// A program of its own, because it replaces the allocator.

#include "fixture.hpp"
#include "tessera/draw2d/particles.hpp"
#include "tessera/draw2d/tile_map.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <atomic>
#include <cstdlib>

namespace {

// NOLINTBEGIN(*-non-const-global-variables): operator new takes no context
std::atomic<bool> counting = false;
std::atomic<int> allocations = 0;
// NOLINTEND(*-non-const-global-variables)

bool is_vulkans(const void* code) {
    Dl_info info{};
    const std::string_view library = dladdr(code, &info) != 0 ? info.dli_fname : "";
    return std::ranges::any_of(
        std::array{"/libvulkan", "/libVkLayer", "/libLLVM", "nvidia"},
        [&](const char* name) { return library.find(name) != std::string_view::npos; });
}

/// Counts the call unless a Vulkan driver or layer led to it.
void* allocate(std::size_t size, std::size_t alignment) {
    if (counting) {
        std::array<void*, 64> stack{};
        const int depth = backtrace(stack.data(), stack.size());
        allocations += std::ranges::none_of(std::span(stack).first(depth), is_vulkans) ? 1 : 0;
    }
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

} // namespace

// The library's operator delete calls free(), which suits these.
void* operator new(std::size_t size) { // NOLINT(*-new-delete-overloads)
    return allocate(size, alignof(std::max_align_t));
}

void* operator new(std::size_t size, std::align_val_t alignment) { // NOLINT(*-new-delete-overloads)
    return allocate(size, std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
}

namespace tessera::test {
namespace {

class SteadyFrame : public CanvasTest {
protected:
    /// On all threads, in the last of several rounds through frames 0 to 7.
    [[nodiscard]] int allocations_of(const std::function<void(float frame)>& draw) {
        for (int round = 0; round < 4; ++round) {
            allocations = 0;
            counting = round == 3;
            for (int index = 0; index < 8; ++index) {
                canvas.begin(size, black_ink);
                draw(static_cast<float>(index));
                compositor.draw(target, canvas.queue());
            }
            counting = false;
        }
        EXPECT_GT(average(keep(renderer.read(target))).r, 0);
        return allocations;
    }

    Target target{resources, TargetDesc{size}};
    Image picture = paint(uvec2(8), [](uvec2) { return red; });
    Ref<SpriteFrame> sprite = std::make_shared<SpriteFrame>(resources.create_texture(picture));
};

TEST_F(SteadyFrame, TheCounterSeesAnAllocation) {
    EXPECT_EQ(allocations_of([&](float) { canvas.text(std::string(40, 'a'), vec2(0)); }), 8);
}

TEST_F(SteadyFrame, OfACanvasAllocatesNothing) {
    const auto batch = std::make_shared<QuadBatch>();
    batch->push_back(quad_over({vec2(8), vec2(8)}, green_ink));
    const std::array<vec2, 5> outline{{{0, 0}, {30, 0}, {10, 10}, {30, 30}, {0, 30}}};
    EXPECT_EQ(allocations_of([&](float time) {
                  canvas.in_parallel(10'000, [&](Canvas& part, std::size_t begin, std::size_t end) {
                      for (std::size_t index = begin; index < end; ++index) {
                          part.sprite(*sprite, vec2(index % 64, index % 61) + time / 3);
                      }
                  });
                  canvas.queue().push(GroupCommand{.name = "a name too long to lie within a string"});
                  canvas.push_clip([&] { canvas.circle(vec2(32), 20, {}); });
                  canvas.polygon(outline, blue_ink);
                  canvas.line(vec2(time), vec2(50), blue_ink);
                  canvas.gradient({vec2(40), vec2(9)}, red_ink, blue_ink);
                  canvas.text("Some words that need wrapping", vec2(time), {.format = {.wrap_width = 60}});
                  canvas.queue().add(BatchCommand{.batch = batch});
                  canvas.pop();
                  canvas.queue().pop();
              }),
              0);
}

TEST_F(SteadyFrame, WithAChangingTextAllocatesNothing) {
    std::string text = "A score that is never the same: 0000000000";
    EXPECT_EQ(allocations_of([&, frame = 0](float) mutable {
                  for (std::size_t bit = 0; bit < 10; ++bit) {
                      text[text.size() - 1 - bit] = (frame >> bit & 1) != 0 ? ' ' : '\t';
                  }
                  canvas.text(text, vec2(0));
                  ++frame;
              }),
              0);
}

TEST_F(SteadyFrame, OfNodesAllocatesNothing) {
    Node2D root;
    for (int index = 0; index < 10'000; ++index) {
        root.add<Sprite>(sprite).position = vec2(index % 64, index % 61);
    }
    root.add<Clip>(vec2(30)).add<Label>("A label with a good many letters");
    root.add<Particles>(ParticleDesc{.frame = *sprite, .rate = 0, .life = 100}).burst(50);
    EXPECT_EQ(allocations_of([&](float time) {
                  root.rotation = time / 10;
                  root.update(0.01F);
                  root.draw(canvas);
              }),
              0);
}

TEST_F(SteadyFrame, OfAScrollingMapAllocatesNothing) {
    TileMapData data{
        .size = ivec2(64), .tile_size = ivec2(8), .tilesets = {{}}, .layers = {{}}, .images = {picture}};
    data.tilesets[0].tiles[0] = {.size = uvec2(8)};
    for (int index = 0; index < 64 * 64; ++index) {
        data.layers[0].cells.set({index % 64, index / 64}, 1);
    }
    TileMap map(resources, std::move(data));
    EXPECT_EQ(allocations_of([&](float time) { map.draw(canvas, {vec2(40 + 13 * time)}); }), 0);
}

} // namespace
} // namespace tessera::test
