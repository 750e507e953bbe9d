#include "fixture.hpp"

namespace tessera::test {
namespace {

using Canvas2D = CanvasTest;

TEST_F(Canvas2D, NoNeighbourBleedsInAndNoSeamOpensAtAnyZoomOrOffset) {
    // Half-transparent green in red: a gap, an overlap and a stray texel would each change the colour.
    const vec4 tile(0, 1, 0, 0.4F);
    const Image atlas =
        paint(uvec2(32), [&](uvec2 at) { return holds({vec2(8), vec2(16)}, at) ? tile : red; });
    const SpriteFrame part(resources.create_texture(atlas), uvec2(8), uvec2(16));
    for (int round = 0; round < 48; ++round) {
        const float zoom = std::exp2(random(-3.5F, 3));
        const vec2 offset = round % 8 == 0 ? vec2(32.5F) : vec2(random_point(30, 34));
        canvas.state.transform = Transform2D::from(offset, round % 3 == 0 ? random(0, 6) : 0, vec2(zoom));
        canvas.state.smoothing = round % 4 < 2 ? Smoothing::linear : Smoothing::nearest;
        compositor.raster = both_rasterisers.at(round % 2);
        for (int y = -36; y < 36; ++y) {
            for (int x = -36; x < 36; ++x) {
                canvas.sprite(part, Rect{16.0F * vec2(x, y), vec2(16)});
            }
        }
        EXPECT_TRUE(is_all(finish(), tile)) << "round " << round << ", zoom " << zoom;
    }
}

TEST_F(Canvas2D, TransparentTexelsDoNotDarkenAnEdgeAndSmallSpritesAverage) {
    canvas.sprite(resources.create_texture(row_of({white, nothing})), whole);
    EXPECT_TRUE(is_near(vec3(finish().at({32, 5})), vec3(1)));
    const Image stripes = paint(uvec2(256), [](uvec2 at) { return at.x % 4 == 0 ? white : black; });
    const Ref<Texture> texture = resources.create_texture(stripes);
    canvas.sprite(texture, whole);
    EXPECT_TRUE(is_all(finish(), {vec3(0.25F), 1}, 0.05F));
}

TEST_F(Canvas2D, SpritesShowAReplacedImageOfAnySize) {
    const Ref<Texture> texture = resources.create_texture(row_of({red}));
    for (const Image& image : {row_of({red}), row_of({green}), row_of({red, red, blue})}) {
        resources.replace_image(*texture, image);
        canvas.sprite(texture, whole);
        EXPECT_TRUE(is_near(finish().at({size.x - 1, 5}), image.at({image.size.x - 1, 0})));
    }
}

TEST_F(Canvas2D, RotatedTrimmedFramesComeOutUprightAndFlip) {
    // Upright it is red, green; a quarter turn clockwise puts red on top.
    const SheetData data{paint({1, 2}, [](uvec2 at) { return at.y == 0 ? red : green; }),
                         false,
                         {{"f", {0, 0}, {2, 1}, true, {1, 0}, {4, 2}}}};
    const SpriteSheet sheet(resources, data);
    canvas.sprite(*sheet.frame("f"), vec2(2, 1));
    canvas.sprite(*sheet.frame("f"), vec2(2, 5),
                  {.tint = {255, 255, 255, 102}, .flip_x = true, .flip_y = true});
    const Image picture = finish();
    EXPECT_EQ(count_covered(picture), 4);
    EXPECT_EQ(picture.at({1, 0}), red);
    EXPECT_EQ(picture.at({2, 0}), green);
    EXPECT_TRUE(is_near(picture.at({1, 5}), {0, 1, 0, 0.4F}));
    EXPECT_THAT([&] { std::ignore = sheet.frame("g"); }, throws_error("'g'"));
}

TEST_F(Canvas2D, NineSliceKeepsItsBorders) {
    const auto framed = [](float side) {
        return [=](uvec2 at) { return holds({{2, 1}, {side - 5, side - 3}}, at) ? green : blue; };
    };
    const Ref<Texture> texture = resources.create_texture(paint(uvec2(8), framed(8)));
    canvas.sprite(texture, whole, {.nine_slice = {2, 1, 3, 2}});
    EXPECT_TRUE(shows(finish(), framed(64)));
}

TEST_F(Canvas2D, AGradientIsLinearInDisplaySpace) {
    canvas.gradient(whole, red_ink, blue_ink, {1, 0});
    EXPECT_TRUE(shows(finish(),
                      [](uvec2 at) { return glm::mix(red, blue, (static_cast<float>(at.x) + 0.5F) / 64); }));
}

TEST_F(Canvas2D, ShapesCoverTheirAreaWithSoftEdges) {
    canvas.circle({30.3F, 31}, 20, {});
    const Image disc = finish();
    EXPECT_NEAR(area_of(disc), pi * 400, 8);
    EXPECT_GT(count_pixels(disc, [](uvec2, const vec4& color) { return color.a > 0.1F && color.a < 0.9F; }),
              80);
    canvas.ring(vec2(32), 20, {}, 3);
    EXPECT_NEAR(area_of(finish()), 2 * pi * 20 * 3, 4);
    for (const float width : {0.5F, 1.0F, 4.0F}) {
        canvas.line({10, 10}, {40, 50}, {}, width);
        EXPECT_NEAR(area_of(finish()), 50 * width, 1.5F * width);
    }
    canvas.state.transform = Transform2D::from({10, 3}, 0.1F);
    canvas.polygon(std::array{vec2(0, 0), vec2(40, 0), vec2(40, 10), vec2(10, 10), vec2(10, 40), vec2(0, 40)},
                   {});
    EXPECT_NEAR(area_of(finish()), 700, 4);
}

TEST_F(Canvas2D, ClipsNestAndInvertAndDoNotLeak) {
    const Rect outer{{8, 8}, {40, 40}};
    const Rect hole{{20, 20}, {10, 10}};
    canvas.push_clip(outer);
    canvas.push_clip(hole, true);
    canvas.push_clip([&] { canvas.circle({8, 8}, 30, {}); }, false, 0.5F);
    canvas.rectangle(whole, red_ink);
    canvas.pop();
    canvas.pop();
    canvas.pop();
    canvas.rectangle({{0, 60}, {64, 4}}, blue_ink);
    EXPECT_TRUE(shows(finish(), [&](uvec2 at) -> std::optional<vec4> {
        const float beyond = glm::distance(vec2(at) + 0.5F, vec2(8)) - 30;
        const vec4 color =
            at.y >= 60 ? blue : (holds(outer, at) && !holds(hole, at) && beyond < 0 ? red : nothing);
        return std::abs(beyond) < 0.2F ? std::nullopt : std::optional(color);
    }));
    EXPECT_THAT([&] { canvas.pop(); }, throws_error("no clip"));
}

TEST_F(Canvas2D, TextStaysInItsBoxAndGrowsWithTheZoom) {
    const TextStyle style{.format = {.size = 12}, .color = green_ink};
    const Rect box{{3, 4}, canvas.lay_out("Hé\nΩ", style).size + 1.0F};
    canvas.text("Hé\nΩ", box.position, style);
    const Image small = finish();
    EXPECT_GT(area_of(small), 40);
    EXPECT_EQ(count_pixels(small,
                           [&](uvec2 at, const vec4& color) {
                               return color.a > 0 && (!holds(box, at) || vec3(color) != vec3(green));
                           }),
              0);
    canvas.state.transform = Transform2D::from(vec2(0), 0, vec2(1.9F));
    canvas.text("Hé\nΩ", box.position, style);
    EXPECT_NEAR(area_of(finish()) / area_of(small), 1.9F * 1.9F, 0.4F);
}

TEST_F(Canvas2D, DrawingInParallelGivesTheSamePicture) {
    const auto draw = [](Canvas& part, std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const vec2 at(index * 7 % 61, index * 13 % 59);
            const Color color{static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(index / 40), 0,
                              200};
            index % 5 == 0 ? part.circle(at, 2, color) : part.rectangle({at, vec2(2)}, color);
        }
    };
    canvas.push_clip({vec2(4), vec2(50)});
    draw(canvas, 0, 10'000);
    canvas.pop();
    const Image expected = finish();
    canvas.push_clip({vec2(4), vec2(50)});
    canvas.in_parallel(10'000, draw);
    canvas.pop();
    EXPECT_EQ(count_different(finish(), expected), 0);
    EXPECT_THAT([&] { canvas.in_parallel(10'000, [](Canvas& part, auto...) { part.text("a", {}); }); },
                throws_error("parallel"));
}

TEST_F(Canvas2D, SampleSheetsLoadAndAnimate) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    const SpriteSheet sheet(resources, sample_assets() / "sheets/moonwarriors/explosion.plist");
    const SpriteAnimation blast = sheet.animation("explosion_", 10);
    EXPECT_EQ(blast.at(0.15), sheet.frame("explosion_02.png"));
    EXPECT_EQ(blast.at(0)->offset, vec2(57, 48)); // the file's sourceColorRect, which is not what is read
    for (const char* name : {"moonwarriors/textureOpaquePack.plist", "kenney-ui/UI_Assets-0.json",
                             "kenney-platformer/texture.json"}) {
        const SpriteSheet other(resources, sample_assets() / "sheets" / name);
        canvas.begin(uvec2(640));
        for (int index = 0; const auto& [key, part] : other.frames()) {
            canvas.sprite(*part,
                          Rect{80.0F * vec2(ivec2(index % 8, index / 8)),
                               part->size * std::min(1.0F, 76 / std::max(part->size.x, part->size.y))});
            ++index;
        }
        EXPECT_GT(count_covered(finish()), 1000) << name;
    }
}

} // namespace
} // namespace tessera::test
