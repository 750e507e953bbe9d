// From shaded samples to the finished picture: blending, anti-aliasing, bloom, tone mapping and alpha.

#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace tessera::test {
namespace {

using Output = RenderTest;

vec3 encode_srgb(const vec3& linear) {
    const vec3 clamped = glm::clamp(linear, 0.0F, 1.0F);
    return glm::mix(1.055F * glm::pow(clamped, vec3(1 / 2.4F)) - 0.055F, 12.92F * clamped,
                    glm::lessThan(clamped, vec3(0.0031308F)));
}

/// The equations of the Khronos PBR Neutral specification.
vec3 pbr_neutral(const vec3& color) {
    const float least = std::min({color.r, color.g, color.b});
    const vec3 offset = color - (least <= 0.08F ? least - least * least / 0.16F : 0.04F);
    const float peak = std::max({offset.r, offset.g, offset.b});
    if (peak <= 0.76F) {
        return offset;
    }
    const float new_peak = 1 - 0.24F * 0.24F / (peak + 1 - 2 * 0.76F);
    const float kept = 1 / (0.15F * (peak - new_peak) + 1);
    return offset * (new_peak / peak) * kept + new_peak * (1 - kept);
}

/// Stephen Hill's fit, with its matrices as rows.
vec3 hill_aces(const vec3& color) {
    const mat3 input({0.59719, 0.35458, 0.04823}, {0.07600, 0.90834, 0.01566}, {0.02840, 0.13383, 0.83777});
    const mat3 output({1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605},
                      {-0.00327, -0.07276, 1.07602});
    const vec3 v = color / 0.6F * input;
    return (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.4329510F) + 0.238081F) * output;
}

TEST_F(Output, ToneMappersFollowTheirFormulaeAndFloatsStayLinear) {
    const Image colors = paint(
        uvec2(32), [&](uvec2) { return vec4(random_point(0, 1) * std::exp2(random(-7, 4)), 1); },
        PixelFormat::rgba32f);
    add_wall(resources.create_pbr({.base_color_map = nearest_map(colors), .unlit = true}));
    frame.settings.exposure = -1;
    struct Case {
        ToneMap tone_map;
        vec3 (*curve)(const vec3&);
    };
    for (const auto& [tone_map, curve] : {Case{ToneMap::neutral, pbr_neutral}, Case{ToneMap::aces, hill_aces},
                                          Case{ToneMap::linear, [](const vec3& color) { return color; }}}) {
        frame.settings.tone_map = tone_map;
        EXPECT_TRUE(shows(
            render_bytes(colors.size),
            [&](uvec2 pixel) { return vec4(encode_srgb(curve(vec3(colors.at(pixel)) / 2.0F)), 1); },
            1.5F / 255));
        EXPECT_TRUE(shows(
            render(colors.size), [&](uvec2 pixel) { return vec4(vec3(colors.at(pixel)) / 2.0F, 1); },
            0.008F));
    }
}

TEST_F(Output, EdgesHaveStraightAlphaInBytesAndPremultipliedInFloats) {
    const vec4 orange(1, 0.4F, 0.1F, 1);
    add(shapes::sphere({0.8F}), unlit(orange));
    for (const AntiAliasing anti_aliasing : {AntiAliasing::none, AntiAliasing::fxaa, AntiAliasing::taa}) {
        SCOPED_TRACE(static_cast<int>(anti_aliasing));
        frame.settings.anti_aliasing = anti_aliasing;
        frame.settings.samples = anti_aliasing == AntiAliasing::fxaa ? std::optional(1U) : std::nullopt;
        const Image bytes = render_bytes();
        EXPECT_GT(count_pixels(bytes, [](uvec2, const vec4& color) { return color.a > 0 && color.a < 1; }),
                  80);
        EXPECT_TRUE(shows(
            bytes,
            [&](uvec2 pixel) {
                const float alpha = bytes.at(pixel).a;
                return alpha > 0.1F ? std::optional(vec4(encode_srgb(orange), alpha)) : std::nullopt;
            },
            0.02F));
        const Image floats = render();
        EXPECT_TRUE(shows(floats, [&](uvec2 pixel) { return orange * floats.at(pixel).a; }));
        EXPECT_NEAR(average(floats).a, pi * 0.8F * 0.8F / 4, 0.01F);
    }
}

TEST_F(Output, TheBackgroundIsExactWhateverTheSettings) {
    add(shapes::sphere({0.2F}), unlit(white));
    const vec4 code = vec4(0x12, 0x80, 0xFE, 0xFF) / 255.0F;
    view().background.color = {srgb_to_linear(code), 1};
    for (const AntiAliasing anti_aliasing : {AntiAliasing::none, AntiAliasing::fxaa, AntiAliasing::taa}) {
        for (const std::uint32_t samples : {1U, 3U}) {
            frame.settings = {
                .samples = samples, .anti_aliasing = anti_aliasing, .tone_map = ToneMap::aces, .exposure = 2};
            EXPECT_TRUE(shows(
                render_bytes(),
                [&](uvec2 pixel) {
                    return glm::distance(vec2(pixel), vec2(32)) > 10 ? std::optional(code) : std::nullopt;
                },
                1e-6F));
        }
    }
}

TEST_F(Output, BlendedLayersCompositeByDepthInAnyOrder) {
    std::vector<std::pair<double, vec4>> layers;
    vec4 expected = blue;
    for (int layer = 1; layer <= 11; ++layer) {
        const vec4 color(random_point(0, 1), random(0.1F, 0.5F));
        layers.emplace_back(layer * 0.1, color);
        expected = glm::mix(expected, vec4(vec3(color), 1), color.a);
    }
    layers.emplace_back(-1, red); // behind the opaque wall
    for (const int stride : {1, 11, 5}) {
        clear();
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const auto& [z, color] = layers[index * stride % layers.size()];
            add_wall(unlit(color, AlphaMode::blend), z);
        }
        add_wall(unlit(blue));
        EXPECT_TRUE(is_all(render(uvec2(32)), expected));
    }
}

TEST_F(Output, DeepStacksOfLayersAreExactWhetherCloseOrFarApart) {
    for (const double gap : {0.001, 0.3}) {
        clear();
        look({0, 0, 2}, dvec3(0));
        constexpr int count = 13;
        const auto color_of = [](int layer) { return vec3(layer % 2, layer % 3 == 0, 0.5F); };
        vec3 expected(0);
        for (int step = 0; step < count; ++step) {
            const int layer = step * 5 % count;
            add_wall(unlit({color_of(layer), 0.25F}, AlphaMode::blend), -gap * layer);
            expected += color_of(step) * 0.25F * std::pow(0.75F, static_cast<float>(step));
        }
        EXPECT_LT(glm::distance(vec3(render().at({32, 32})), expected), 0.003F) << "gap " << gap;
    }
}

TEST_F(Output, APlainFrameEqualsOneThatPassesThroughTheColourImage) {
    frame.lighting = resources.studio_lighting();
    add(shapes::torus(), matte(), compose(dvec3(0), random_rotation(), vec3(1.8F)));
    view().background.color = {0.1F, 0.2F, 0.3F, 1};
    for (const ToneMap curve : {ToneMap::neutral, ToneMap::aces, ToneMap::linear}) {
        frame.settings.tone_map = curve;
        view().add_passes = {};
        const Image plain = keep(render_bytes({75, 50}));
        view().add_passes = [](ViewImages&) {};
        EXPECT_EQ(count_different(render_bytes({75, 50}), plain, 1.5F / 255), 0);
    }
}

TEST_F(Output, TilesWithLayersAndTilesWithoutMakeOnePicture) {
    frame.lighting = resources.studio_lighting();
    add(shapes::torus(), matte(), compose({-0.6, 0, 0}, random_rotation(), vec3(1.2F)));
    // Over part of the torus and the background beside it, and into the tiles that the picture's edges cut
    // off.
    add(shapes::quad(), unlit({0, 1, 0, 0.5F}, AlphaMode::blend),
        compose({0.9, -0.6, 1}, unrotated, {2.5F, 1.1F, 1}));
    for (const vec4 background : {vec4(0), vec4(0.1F, 0.2F, 0.3F, 1)}) {
        view().background.color = background;
        view().add_passes = {};
        const Image plain = keep(render_bytes({301, 150}));
        EXPECT_NEAR(plain.at({300, 149}).a, 0.5F + background.a / 2, 0.01F);
        view().add_passes = [](ViewImages&) {};
        EXPECT_EQ(count_different(render_bytes({301, 150}), plain, 1.5F / 255), 0);
    }
}

TEST_F(Output, CrossingBlendedSurfacesAreSortedInEachPixel) {
    for (const float side : {1.0F, -1.0F}) {
        add(shapes::quad(), unlit({side > 0, side < 0, 0, 0.5F}, AlphaMode::blend),
            compose(dvec3(0), glm::angleAxis(side * 0.5F, vec3(0, 1, 0)), vec3(4)));
    }
    EXPECT_TRUE(shows(render(), [](uvec2 pixel) {
        return pixel.x < 32 ? vec4(0.5F, 0.25F, 0, 0.75F) : vec4(0.25F, 0.5F, 0, 0.75F);
    }));
}

TEST_F(Output, BloomSpreadsLightWithoutAddingAny) {
    add_wall(unlit(black), -1);
    add(shapes::quad(), unlit({50, 50, 50, 1}), compose(dvec3(0), unrotated, vec3(0.125F)));
    const Image plain = render(uvec2(128));
    frame.settings.bloom = 0.2F;
    const Image glowing = render(uvec2(128));
    EXPECT_NEAR(average(glowing).r / average(plain).r, 1, 0.05F);
    EXPECT_GT(glowing.at({72, 64}).r, glowing.at({84, 64}).r);
    EXPECT_GT(glowing.at({84, 64}).r, 0.001F);
    EXPECT_NEAR(glowing.at({75, 64}).r / glowing.at({52, 64}).r, 1, 0.1F);
}

/// A tilted white square before a black wall, whose exact picture is the share of each pixel that it covers.
class Edges : public RenderTest {
protected:
    Edges() {
        add(shapes::quad(), unlit(black), compose({0, 0, -1}, unrotated, vec3(20)));
        square = add(shapes::quad(), unlit(white), compose(dvec3(0), tilt));
    }

    [[nodiscard]] Image exact(vec2 center = vec2(0)) const {
        const glm::mat2 to_square(glm::mat3_cast(glm::inverse(tilt)));
        const auto covered = [&](uvec2 pixel) {
            const auto distance = [&](vec2 within) {
                const vec2 local =
                    glm::abs(to_square * (((vec2(pixel) + within) / 32.0F - 1.0F) * vec2(1, -1) - center));
                return std::max(local.x, local.y) - 0.5F;
            };
            const int steps = std::abs(distance(vec2(0.5F))) < 0.03F ? 16 : 1;
            float sum = 0;
            for (int step = 0; step < steps * steps; ++step) {
                sum += distance((vec2(step % steps, step / steps) + 0.5F) / static_cast<float>(steps)) < 0
                           ? 1.0F
                           : 0.0F;
            }
            return vec4(vec3(sum / static_cast<float>(steps * steps)), 1);
        };
        return paint(uvec2(64), covered, PixelFormat::rgba32f);
    }

    quat tilt = glm::angleAxis(0.2F, vec3(0, 0, 1));
    InstanceSet::Id square;
};

TEST_F(Edges, SamplesConvergeOnTheCoveredShareOfEachPixel) {
    EXPECT_EQ(count_pixels(render(), [](uvec2, const vec4& color) { return color.r != 0 && color.r != 1; }),
              0);
    frame.settings.samples.reset();
    EXPECT_EQ(count_different(render(), exact(), 0.2F), 0);
    frame.settings.samples = 64;
    EXPECT_EQ(count_different(render(), exact(), 0.06F), 0);
}

TEST_F(Edges, FxaaComesCloserToTheExactPicture) {
    const float aliased = mean_difference(render(), exact());
    frame.settings.anti_aliasing = AntiAliasing::fxaa;
    EXPECT_LT(mean_difference(render(), exact()), 0.8F * aliased);
}

TEST_F(Edges, TaaConvergesWhenStill) {
    const float aliased = mean_difference(render(), exact());
    frame.settings.anti_aliasing = AntiAliasing::taa;
    Target target = make_target();
    for (int index = 0; index < 24; ++index) {
        renderer.submit(target, frame);
    }
    EXPECT_LT(mean_difference(draw(target), exact()), 0.6F * aliased);
}

TEST_F(Edges, TaaFollowsAMovingObjectOrCameraWithoutATrail) {
    for (const bool camera_moves : {false, true}) {
        Target target = make_target();
        vec2 center(0);
        frame.settings.anti_aliasing = AntiAliasing::taa;
        for (int index = 0; index < 20; ++index) {
            center = vec2(0.037F, 0.011F) * static_cast<float>(index - 10);
            instances.set_transform(square, compose({camera_moves ? vec2(0) : center, 0}, tilt));
            view().viewpoint.position = {camera_moves ? -center : vec2(0), 5};
            renderer.submit(target, frame);
        }
        const Image moving = keep(renderer.read(target));
        frame.settings.anti_aliasing = AntiAliasing::none;
        EXPECT_LT(mean_difference(moving, exact(center)), mean_difference(render(), exact(center)))
            << "camera moves: " << camera_moves;
        EXPECT_EQ(count_different(moving, exact(center), 0.5F), 0);
    }
}

TEST_F(Edges, SeparateRendersShareNoHistory) {
    frame.settings.anti_aliasing = AntiAliasing::taa;
    frame.settings.samples = 4;
    const Image first = render();
    Target target = make_target();
    instances.set_transform(square, compose({0.02, 0, 0}));
    EXPECT_GT(count_different(render(), first), 0);
    renderer.draw(target, frame);
    instances.set_transform(square, compose(dvec3(0), tilt));
    EXPECT_EQ(count_different(render(), first), 0);
    target.forget_history();
    EXPECT_EQ(count_different(draw(target), first), 0);
}

} // namespace
} // namespace tessera::test
