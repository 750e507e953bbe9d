// glTF's material extensions, and its lines and points. The expected values are those of the specifications.

#include "support/render.hpp"

namespace tessera::test {
namespace {

class Extensions : public RenderTest {
protected:
    /// The colour of a wall seen head-on.
    vec3 head_on(const PbrDesc& material) {
        clear();
        add_wall(resources.create_pbr(material));
        return center_of(render(uvec2(8)));
    }
};

TEST_F(Extensions, IorAndSpecularSetTheReflectanceOfABlackMirror) {
    frame.lighting.environment = uniform_environment(1);
    EXPECT_TRUE(is_near(head_on({.base_color = black, .roughness = 0}), vec3(0.04F), 0.002F));
    EXPECT_TRUE(is_near(head_on({.base_color = black, .roughness = 0, .ior = 3}), vec3(0.25F), 0.003F));
    EXPECT_TRUE(is_near(
        head_on({.base_color = black, .roughness = 0, .specular = 0.5F, .specular_color = {1, 0, 50}}),
        {0.02F, 0, 0.5F}, 0.003F));
}

TEST_F(Extensions, SpecularGlossinessKeepsItsTwoColours) {
    frame.lighting.environment = uniform_environment(1);
    const vec3 seen = head_on(
        {.base_color = green, .metallic = 1, .specular_color = {0.6F, 0, 0}, .specular_glossiness = true});
    EXPECT_TRUE(is_near(seen, {0.6F, 0.4F, 0}));
}

TEST_F(Extensions, ClearcoatReflectsFourPercentAndDimsWhatIsUnderIt) {
    frame.lighting.environment = uniform_environment(1);
    EXPECT_TRUE(is_near(head_on({.base_color = red, .specular = 0, .clearcoat = 1}), {1, 0.04F, 0.04F}));
    frame.lighting.environment = {};
    EXPECT_TRUE(is_near(head_on({.base_color = black, .emissive = vec3(1), .clearcoat = 1}), vec3(0.96F)));
}

TEST_F(Extensions, NoLayerAddsOrLosesEnergyOnWhite) {
    frame.lighting.environment = uniform_environment(0.5F);
    for (const PbrDesc& material : {PbrDesc{.clearcoat = 1, .clearcoat_roughness = 0.5F},
                                    PbrDesc{.sheen_color = vec3(1), .sheen_roughness = 0.5F},
                                    PbrDesc{.metallic = 1, .anisotropy = 1}, PbrDesc{.ior = 2.5F}}) {
        clear();
        add(shapes::sphere({.radius = 0.9F}), resources.create_pbr(material));
        const Image picture = render();
        EXPECT_TRUE(shows(
            picture, [&](uvec2 pixel) { return vec4(0.5F, 0.5F, 0.5F, 1) * picture.at(pixel).a; }, 0.015F));
    }
}

TEST_F(Extensions, SheenFollowsTheCharlieDistribution) {
    const vec3 to_light = glm::normalize(vec3(3, 0, 1));
    add_sun(-to_light, 1);
    const float cosine = glm::normalize(to_light + vec3(0, 0, 1)).z;
    const float sharpness = 1 / 0.64F;
    const float distribution = (2 + sharpness) * std::pow(1 - cosine * cosine, sharpness / 2) / (2 * pi);
    const vec3 seen =
        head_on({.base_color = black, .specular = 0, .sheen_color = {1, 0.5F, 0}, .sheen_roughness = 0.8F});
    EXPECT_TRUE(is_near(seen, vec3(1, 0.5F, 0) * (distribution / 4 * to_light.z), 0.0005F));
}

TEST_F(Extensions, AnisotropyStretchesTheHighlightAlongItsDirection) {
    const auto lit_from = [&](const vec3& to_light, float rotation) {
        frame.lighting.lights.clear();
        add_sun(-to_light, 1);
        return head_on(
                   {.metallic = 1, .roughness = 0.2F, .anisotropy = 0.7F, .anisotropy_rotation = rotation})
            .r;
    };
    const float along = lit_from({1, 0, 2}, 0);
    EXPECT_GT(along, 100 * lit_from({0, 1, 2}, 0));
    EXPECT_NEAR(lit_from({1, 1, 2 * std::numbers::sqrt2_v<float>}, pi / 4), along, 0.02F * along);
}

TEST_F(Extensions, AQuarterWaveFilmCancelsGreenAndAHalfWaveOneDoesNot) {
    frame.lighting.environment = uniform_environment(1);
    const float film = std::sqrt(1.5F);
    const auto with_thickness = [&](float nanometres) {
        return head_on({.base_color = black,
                        .roughness = 0,
                        .iridescence = 1,
                        .iridescence_ior = film,
                        .iridescence_thickness_max = nanometres});
    };
    EXPECT_LT(with_thickness(545 / (4 * film)).g, 0.002F);
    EXPECT_NEAR(with_thickness(545 / (2 * film)).g, 0.04F, 0.003F);
    EXPECT_TRUE(is_near(with_thickness(0), vec3(0.04F), 0.002F));
}

TEST_F(Extensions, ThinPanesTintWhatIsBehindThemHoweverManyThereAre) {
    add_wall(unlit(white), -1);
    const vec4 tint(1, 0.9F, 0.5F, 1);
    for (int pane = 0; pane < 6; ++pane) {
        add_wall(resources.create_pbr({.base_color = tint, .roughness = 0, .transmission = 1}), 0.1 * pane);
    }
    EXPECT_TRUE(is_all(render(), {glm::pow(vec3(tint) * 0.96F, vec3(6)), 1}, 0.01F));
}

TEST_F(Extensions, AVolumeAbsorbsByBeersLawAndScalesWithItsInstance) {
    add_wall(unlit(white), -2);
    const PbrDesc glass{.roughness = 0,
                        .specular = 0,
                        .transmission = 1,
                        .thickness = 0.5F,
                        .attenuation_distance = 0.5F,
                        .attenuation_color = {1, 0.5F, 0.1F}};
    add(shapes::quad(), resources.create_pbr(glass), compose(dvec3(0), unrotated, vec3(2)));
    EXPECT_TRUE(is_all(render(), {1, 0.25F, 0.01F, 1}));
}

TEST_F(Extensions, AVolumeShiftsThePictureBySnellsLawAndRoughnessBlursIt) {
    add_wall(unlit(black), -2);
    add(shapes::quad(), unlit(white), compose({1, 0, -1.5}, unrotated, vec3(2)));
    const quat tilt = look_along({-1, 0, -1});
    const auto glass =
        resources.create_pbr({.roughness = 0, .specular = 0, .transmission = 1, .thickness = 0.25F});
    add(shapes::quad(), glass, compose(dvec3(0), tilt, vec3(4)));
    const float shift = std::sin(pi / 4 - std::asin(std::sin(pi / 4) / 1.5F)); // the rays bend towards -x
    EXPECT_NEAR(average(render()).r, (1 - shift) / 2, 0.01F);

    const auto grey_pixels = [&] {
        return count_pixels(render(), [](uvec2, const vec4& c) { return c.r > 0.1F && c.r < 0.9F; });
    };
    const int sharp = grey_pixels();
    glass->set("roughness", 0.6F);
    EXPECT_GT(grey_pixels(), sharp + 4 * 64);
}

TEST_F(Extensions, ClearGlassLeavesATransparentBackgroundAndNoShadow) {
    const auto glass = resources.create_pbr({.roughness = 0, .transmission = 1});
    add_wall(glass, 1);
    EXPECT_NEAR(center_of(render()).a, 0.04F, 0.005F);

    glass->set("specular", 0.0F);
    add_wall(matte());
    add_sun({0, 0, -1}, pi, true);
    EXPECT_TRUE(is_near(center_of(render()), white, 0.02F));
}

class Thin : public RenderTest {};

TEST_F(Thin, LinesAndPointsAreOnePixelWideAndUnlitWithoutNormals) {
    const auto at = [](float x, float y) { return vec3(x / 32 - 1, 1 - y / 32, 0); };
    add({.positions = {at(8, 4.3F), at(40, 4.3F), at(50.6F, 10), at(50.6F, 30)},
         .colors = {red, blue, green, green},
         .topology = Topology::lines},
        matte());
    add({.positions = {at(20.9F, 40.1F)}, .topology = Topology::points}, matte());
    for (const RasterMode mode : raster_modes) {
        frame.settings.raster = mode;
        EXPECT_TRUE(shows(render(), [](uvec2 pixel) {
            if (pixel.y == 4 && pixel.x >= 8 && pixel.x < 40) {
                return glm::mix(red, blue, (static_cast<float>(pixel.x) - 7.5F) / 32);
            }
            const vec4 elsewhere = pixel == uvec2(20, 40) ? white : nothing;
            return pixel.x == 50 && pixel.y >= 10 && pixel.y < 30 ? green : elsewhere;
        }));
    }
}

TEST_F(Thin, ALineFromBehindTheCameraReachesTheEdgeOfThePicture) {
    look({0, 1, 0}, {0, 1, -1}, {.fov_degrees = 90});
    add({.positions = {{0, 0, 50}, {0, 0, -4}}, .topology = Topology::lines}, matte());
    EXPECT_EQ(count_covered(render({63, 64})), 32 - 8);
}

} // namespace
} // namespace tessera::test
