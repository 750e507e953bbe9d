#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

/// A floor at y = 0, and balls whose shadows can be worked out exactly.
class Shadows : public RenderTest {
protected:
    static constexpr uvec2 size{128, 96};

    Shadows() { add(shapes::plane({vec2(400)}), matte()); }

    InstanceSet::Id add_ball(const Sphere& ball) {
        balls.push_back(ball);
        return add(shapes::sphere({ball.radius}), matte(), compose(ball.center));
    }

    /// How far a ray passes from the nearest ball, in that ball's radii.
    [[nodiscard]] float clearance(const vec3& start, const vec3& direction, float length) const {
        float least = 1000;
        for (const Sphere& ball : balls) {
            const float along = glm::clamp(glm::dot(ball.center - start, direction), 0.0F, length);
            least = std::min(least, glm::distance(start + direction * along, ball.center) / ball.radius);
        }
        return least;
    }

    /// Away from the edges of its shadows, the floor must be black or just as it is without them.
    void expect_exact_shadows() {
        const Image picture = render(size);
        frame.settings.shadows = false;
        const Image open = render(size);
        frame.settings.shadows = true;
        const PlacedLight& light = frame.lighting.lights.front();
        const bool is_sun = light.light.type == LightType::directional;
        int shadowed = 0;
        const auto expected = [&](uvec2 pixel) -> std::optional<vec4> {
            const std::optional<vec3> point = point_on_plane(pixel, size, {0, 1, 0});
            if (!point || clearance(*point, -ray_through(pixel, size), 1000) < 1.1F) {
                return std::nullopt;
            }
            const vec3 to_light = is_sun ? -1000.0F * light.direction : vec3(light.position) - *point;
            const float gap = clearance(*point, glm::normalize(to_light), glm::length(to_light));
            if (gap < 0.75F) {
                shadowed += open.at(pixel).r > 0.05F ? 1 : 0;
                return black;
            }
            return gap > 1.25F ? std::optional(open.at(pixel)) : std::nullopt;
        };
        EXPECT_TRUE(shows(picture, expected, 0.02F));
        EXPECT_GT(shadowed, 30);
    }

    std::vector<Sphere> balls;
};

TEST_F(Shadows, OfTheSunFallWhereTheyShouldNearAndFar) {
    add_ball({{0, 0.6F, 0}, 0.4F});
    add_ball({{-4, 2.5F, -8}, 1.5F});
    add_ball({{4, 8, -40}, 6});
    add_ball({{-9, 20, 1}, 0.5F}); // out of view
    add_sun({0.5F, -1, 0}, pi, true);
    look({0, 3, 4}, {0, 0, -3}, {.fov_degrees = 60});
    expect_exact_shadows();
    look({0, 20, 5}, {0, 0, -3}, {.ortho_height = 14});
    expect_exact_shadows();
}

TEST_F(Shadows, OfALowOrAVerticalSunLeaveNoAcne) {
    add_ball({{0, 1.2F, 0}, 0.7F});
    for (const vec3& direction : {vec3(0, -1, 0), vec3(1, -0.15F, 0.2F)}) {
        frame.lighting = {};
        add_sun(direction, pi, true);
        look({2, 6, 8}, {2, 0, 0});
        expect_exact_shadows();
    }
}

TEST_F(Shadows, OfASpotFallWhereTheyShould) {
    add_ball({{0, 1, 0}, 0.5F});
    frame.lighting.lights = {
        {{LightType::spot, vec3(1), 40, 0, 30, 45, true}, {-1.5, 3, 0}, glm::normalize(vec3(1, -2, 0))}};
    look({0, 5, 5}, {0, 0, 0});
    expect_exact_shadows();
}

TEST_F(Shadows, OfAPointFallOnEverySide) {
    for (int index = 0; index < 7; ++index) {
        const float angle = 2 * pi * static_cast<float>(index) / 7;
        add_ball({{1.5F * std::cos(angle), 0.9F, 1.5F * std::sin(angle)}, 0.35F});
    }
    add_ball({{0, 1, 0.1F}, 0.25F});
    frame.settings.shadow_map_size = 1024; // so that the filter is narrower than a quarter of these balls
    frame.lighting.lights = {{{.type = LightType::point, .intensity = 30, .casts_shadows = true}, {0, 2, 0}}};
    look({0, 8, 4}, {0, 0, 0});
    expect_exact_shadows();
}

TEST_F(Shadows, OfTheSunHoldStillWhileTheCameraMoves) {
    // The cube is above the camera, and its shadow to one side, clear of the seams between cascades.
    add(shapes::cube(vec3(3)), matte(), compose({0, 30, 8.5}, random_rotation()));
    add_sun({0, -1, 0}, pi, true);
    frame.settings.shadow_map_size = 128; // coarse, so that any crawling shows
    // Moving by whole pixels shifts the floor's picture and nothing else.
    const double pixel_size = 2 * 20.0 / 96;
    const auto picture_at = [&](std::uint32_t shift) {
        view().viewpoint = {
            {shift * pixel_size, 20, 0}, glm::angleAxis(-pi / 2, vec3(1, 0, 0)), {.fov_degrees = 90}};
        return render(uvec2(96));
    };
    const auto lit_share = [&](std::uint32_t shift) {
        frame.settings.shadows = false;
        const Image open = picture_at(shift);
        frame.settings.shadows = true;
        const Image shaded = picture_at(shift);
        return paint(
            {72, 96},
            [&](uvec2 pixel) {
                return shaded.at({pixel.x + 20 - shift, pixel.y}) / open.at({pixel.x + 20 - shift, pixel.y});
            },
            PixelFormat::rgba32f);
    };
    const Image first = lit_share(0);
    EXPECT_LT(first.at({28, 68}).r, 0.01F);
    for (const std::uint32_t shift : {1U, 2U, 7U, 13U}) {
        EXPECT_EQ(count_different(lit_share(shift), first, 0.03F), 0) << shift << " pixels";
    }
}

TEST_F(Shadows, FollowEveryChangeFromOneFrameToTheNext) {
    const auto material = matte();
    const Ref<Geometry> caster = geometry(shapes::cube(), material);
    const InstanceSet::Id id = instances.add({.geometry = caster, .transform = compose({0, 1, 0})});
    add(shapes::cube(), matte(), compose({0, 6, -30})); // keeps the scene's bounds from changing
    add_sun({1, -1, 0}, pi, true);
    look({0, 5, 5}, {0, 0, 0});
    const Image opaque_texel = row_of({white});
    const TextureMap map = nearest_map(opaque_texel);
    const std::array draws{Draw{caster->handle(), compose({-1, 1, 1.5})}};
    const std::vector<std::function<void()>> changes{
        [&] { instances.set_transform(id, compose({0, 1.5, -1})); },
        [&] { frame.lighting.lights[0].direction = {-1, -1, 0}; },
        [&] { caster->update(shapes::sphere()); },
        [&] { frame.packet.draws = draws; },
        [&] { frame.packet.draws = {}; },
        [&] {
            material->set_state({AlphaMode::mask});
            material->set("base_color", nothing);
        },
        [&] {
            material->set("base_color", white);
            material->set_map("base_color_map", map);
        },
        [&] { map.texture->update(row_of({nothing})); },
        [&] { caster->set_material(matte()); },
        [&] { instances.remove(id); }};

    Target target = make_target();
    Image before = draw(target);
    for (std::size_t index = 0; index < changes.size(); ++index) {
        changes[index]();
        const Image after = draw(target);
        EXPECT_GT(count_different(after, before, 0.1F), 10) << "change " << index;
        EXPECT_EQ(count_different(after, render(), 0.005F), 0) << "change " << index;
        before = after;
    }
}

TEST_F(Shadows, CanBeTurnedOffForAnInstanceOrALight) {
    const Ref<Geometry> roof = geometry(shapes::cube({50, 0.1F, 50}));
    const InstanceSet::Id id = instances.add({.geometry = roof, .transform = compose({0, 5, 0})});
    add_sun({0, -1, 0}, pi, true);
    look({0, 2, 0.1}, {0, 0, 0});
    EXPECT_TRUE(is_all(render(), black));
    frame.lighting.lights[0].light.casts_shadows = false;
    EXPECT_TRUE(is_all(render(), white, 0.03F));
    frame.lighting.lights[0].light.casts_shadows = true;
    instances.remove(id);
    instances.add({.geometry = roof, .transform = compose({0, 5, 0}), .casts_shadows = false});
    EXPECT_TRUE(is_all(render(), white, 0.03F));
}

TEST_F(Shadows, AndAllElseLookTheSameFiveThousandKilometresAway) {
    const auto picture_at = [&](const dvec3& origin) {
        clear();
        const auto checked = resources.create_pbr({.base_color_map = {resources.default_texture()}});
        add(shapes::plane({vec2(8)}), checked, compose(origin));
        add(shapes::torus(), checked, compose(origin + dvec3(-0.513, 0.407, 0.1)));
        add(shapes::cube(vec3(0.4F)), checked, compose(origin + dvec3(0.621, 0.2, 0.333)));
        frame.lighting = resources.studio_lighting();
        frame.lighting.lights.push_back(
            {{.type = LightType::point, .casts_shadows = true}, origin + dvec3(0.1, 1.3, 0.9)});
        look(origin + dvec3(0.3, 1.7, 2.1), origin);
        return render_bytes(size);
    };
    const Image home = picture_at(dvec3(0));
    const Image away = picture_at({3'000'000.123, 1'000.456, -4'000'000.789});
    EXPECT_LT(count_different(away, home, 4 / 255.0F), 0.003 * count_covered(home));
}

} // namespace
} // namespace tessera::test
