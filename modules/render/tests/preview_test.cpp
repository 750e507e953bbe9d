// What viewers use: refining a picture step by step, and the debug views.

#include "support/render.hpp"

namespace tessera::test {
namespace {

class Preview : public RenderTest {
protected:
    /// Returns the number of steps.
    int refine(Target& target, const RefineOptions& options = {}) {
        int steps = 0;
        for (Refinement state{}; state != Refinement::finished;
             steps += state == Refinement::drawing ? 1 : 0) {
            state = renderer.refine(target, frame, options);
        }
        return steps;
    }

    Image show(DebugView debug_view, uvec2 size = uvec2(64)) {
        frame.settings.debug_view = debug_view;
        return keep(render_bytes(size));
    }
};

TEST_F(Preview, RefiningEndsAtTheStill) {
    add(shapes::torus(), matte(), compose({0, 0, 0}, random_rotation()));
    add_wall(matte(), -1);
    add_sun({1, -1, -1}, pi, true);
    frame.lighting.environment = uniform_environment(0.3F);
    frame.settings.samples = 5;
    Target target = make_target();
    for (const AntiAliasing mode : {AntiAliasing::none, AntiAliasing::fxaa, AntiAliasing::taa}) {
        frame.settings.anti_aliasing = mode;
        target.restart_refinement();
        // A deadline that has passed sends every new shader to another thread.
        EXPECT_EQ(refine(target, {.deadline = std::chrono::steady_clock::now()}), 6);
        EXPECT_EQ(count_different(renderer.read(target), render()), 0);
    }
}

TEST_F(Preview, EveryStepShowsAWholePicture) {
    add_wall(unlit(red));
    frame.settings.samples = 4;
    view().viewport.size = {0.75F, 1};
    Target target = make_target();
    while (renderer.refine(target, frame, {.timed = true}) != Refinement::finished) {
        EXPECT_TRUE(is_near(center_of(renderer.read(target)), red));
        EXPECT_FALSE(Renderer::pass_times(target).empty());
    }
}

TEST_F(Preview, NormalsAndDepthHaveTheirValues) {
    add(shapes::cube(vec3(0.5F)), matte(), compose({-0.5, 0, 0.75}));
    add(shapes::cube(vec3(0.5F)), matte(), compose({0.5, 0, -0.75}));
    EXPECT_TRUE(is_near(show(DebugView::normals).at({16, 32}), {0.5F, 0.5F, 1, 1}));
    const Image depth = show(DebugView::depth);
    EXPECT_TRUE(is_near(depth.at({16, 32}), white));
    EXPECT_TRUE(is_near(depth.at({48, 32}), {0.25F, 0.25F, 0.25F, 1}));
}

TEST_F(Preview, TheWireframeFollowsEdges) {
    add(shapes::cube(vec3(1)), matte());
    const Image image = show(DebugView::wireframe);
    EXPECT_LT(std::min(image.at({24, 24}).r, image.at({24, 39}).r), 0.1F); // one of the diagonals
    EXPECT_GT(image.at({32, 22}).r, 0.8F);
}

TEST_F(Preview, ColoursTellClustersLevelsAndRasterisersApart) {
    add(shapes::sphere({.radius = 0.9F, .segments = 128, .rings = 64}), matte());
    const auto strongest = [&](DebugView debug_view, std::uint32_t side) {
        const vec4 color = center_of(show(debug_view, uvec2(side)));
        return color.r > std::max(color.g, color.b) ? 'r' : (color.g > color.b ? 'g' : 'b');
    };
    EXPECT_NE(strongest(DebugView::lod, 16), 'b');
    frame.settings.lod = false;
    frame.settings.raster = RasterMode::compute;
    EXPECT_EQ(strongest(DebugView::lod, 16), 'b');
    EXPECT_EQ(strongest(DebugView::rasteriser, 64), 'g');
    EXPECT_EQ(strongest(DebugView::rasteriser, 1024), 'b');
    frame.settings.raster = RasterMode::mixed;
    EXPECT_EQ(strongest(DebugView::rasteriser, 64), 'g');
    EXPECT_EQ(strongest(DebugView::rasteriser, 1024), 'r');
    frame.settings.raster = RasterMode::hardware;
    EXPECT_EQ(strongest(DebugView::rasteriser, 64), 'r');

    const Image clusters = show(DebugView::clusters);
    EXPECT_GT(count_pixels(clusters, [](uvec2, const vec4& color) { return color.r > 1.5F * color.b; }), 100);
    EXPECT_GT(count_pixels(clusters, [](uvec2, const vec4& color) { return color.b > 1.5F * color.r; }), 100);
}

} // namespace
} // namespace tessera::test
