// The lighting model, against glTF 2.0's appendix B and KHR_lights_punctual.

#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

using Lights = RenderTest;
using Environments = RenderTest;

/// glTF's BRDF times the cosine, for a grey surface.
float reflected(const PbrDesc& material, const vec3& normal, const vec3& to_light, const vec3& to_viewer) {
    const vec3 halfway = glm::normalize(to_light + to_viewer);
    const float n_l = glm::dot(normal, to_light);
    const float n_v = glm::dot(normal, to_viewer);
    const float n_h = glm::dot(normal, halfway);
    const float alpha2 = std::pow(material.roughness, 4.0F);
    const float distribution = alpha2 / (pi * std::pow(n_h * n_h * (alpha2 - 1) + 1, 2.0F));
    const float visibility = 0.5F / (n_l * std::sqrt(alpha2 + (1 - alpha2) * n_v * n_v) +
                                     n_v * std::sqrt(alpha2 + (1 - alpha2) * n_l * n_l));
    const auto fresnel = [&](float f0) {
        return f0 + (1 - f0) * std::pow(1 - glm::dot(to_viewer, halfway), 5.0F);
    };
    const float base = material.base_color.r;
    const float dielectric = glm::mix(base / pi, distribution * visibility, fresnel(0.04F));
    return n_l > 0 ? n_l * glm::mix(dielectric, fresnel(base) * distribution * visibility, material.metallic)
                   : 0;
}

/// What a local light gives to a point that faces it.
vec3 irradiance(const PlacedLight& placed, const vec3& point) {
    const Light& light = placed.light;
    const vec3 offset = point - vec3(placed.position);
    const float distance = glm::length(offset);
    float share = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4.0F), 0.0F) : 1;
    if (light.type == LightType::spot) {
        const float outer = std::cos(glm::radians(light.outer_degrees));
        const float cone = (glm::dot(offset / distance, placed.direction) - outer) /
                           (std::cos(glm::radians(light.inner_degrees)) - outer);
        share *= std::pow(glm::clamp(cone, 0.0F, 1.0F), 2.0F);
    }
    return light.color * light.intensity * share / (distance * distance);
}

class LocalLights : public RenderTest {
protected:
    /// Compares a floor with the sum over all lights, to within 5%: glTF lets models differ in how the
    /// diffuse layer makes way for the specular one.
    void expect_floor_is_lit_by_all(uvec2 size) {
        const PbrDesc material{.roughness = 1};
        clear();
        add(shapes::plane({vec2(200)}), resources.create_pbr(material));
        const Image picture = render(size);
        const auto ratio = [&](uvec2 pixel) {
            const vec3 point = point_on_plane(pixel, size, {0, 1, 0}).value();
            vec3 sum(0);
            for (const PlacedLight& light : frame.lighting.lights) {
                const vec3 offset = vec3(light.position) - point;
                if (light.light.range == 0 || glm::length(offset) < light.light.range) {
                    sum += irradiance(light, point) *
                           reflected(material, {0, 1, 0}, glm::normalize(offset), -ray_through(pixel, size));
                }
            }
            return vec4((vec3(picture.at(pixel)) + 0.02F) / (sum + 0.02F), 1);
        };
        EXPECT_GT(average(picture).r, 0.01F);
        EXPECT_TRUE(is_all(paint(size, ratio, PixelFormat::rgba32f), white, 0.05F));
    }
};

TEST_F(Lights, ASunFollowsLambertAndGgx) {
    const vec4 grey(0.6F, 0.6F, 0.6F, 1);
    for (const PbrDesc& material :
         {PbrDesc{.base_color = grey, .roughness = 1}, PbrDesc{.base_color = grey, .roughness = 0.4F},
          PbrDesc{.base_color = black, .roughness = 0.25F},
          PbrDesc{.base_color = grey, .metallic = 1, .roughness = 0.3F}}) {
        clear();
        add_wall(resources.create_pbr(material));
        for (const float degrees : {0.0F, 10.0F, 35.0F, 70.0F, 110.0F}) {
            const vec3 to_light(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
            frame.lighting.lights = {
                {.light = {.color = {1, 0.5F, 0}, .intensity = 2}, .direction = -3.0F * to_light}};
            const float expected = 2 * reflected(material, {0, 0, 1}, to_light, {0, 0, 1});
            EXPECT_TRUE(is_all(render(uvec2(8)), {expected, expected / 2, 0, 1}, 0.04F * expected + 1e-5F))
                << "roughness " << material.roughness << " at " << degrees << " degrees";
        }
    }
}

TEST_F(LocalLights, APointFallsOffWithTheSquareOfDistanceAndEndsAtItsRange) {
    look({0, 6, 1}, {0, 0, 0});
    for (const float range : {0.0F, 2.0F}) {
        frame.lighting.lights = {{{LightType::point, {1, 0.5F, 0.2F}, 3, range}, {0.5, 1, 0}}};
        expect_floor_is_lit_by_all(uvec2(64));
    }
}

TEST_F(LocalLights, ASpotFadesBetweenItsCones) {
    look({0, 6, 1}, {0, 0, 0});
    frame.lighting.lights = {
        {{LightType::spot, vec3(1), 10, 0, 15, 35}, {-1, 2, 0}, glm::normalize(vec3(1, -2, 0))}};
    expect_floor_is_lit_by_all(uvec2(64));
}

TEST_F(LocalLights, AThousandEqualTheirPlainSum) {
    for (int index = 0; index < 1000; ++index) {
        frame.lighting.lights.push_back({{index % 4 == 0 ? LightType::spot : LightType::point,
                                          random_point(0, 1), 0.3F, random(0.6F, 1.5F), 20, 60},
                                         {random(-10, 10), random(0.3F, 0.6F), random(-10, 10)}});
    }
    frame.lighting.lights.push_back({{LightType::point, vec3(1), 20, 30}, {0, 9, 9}}); // behind the camera
    look({0, 7, 5}, {0, 0, 0});
    expect_floor_is_lit_by_all({83, 53});
    look({1, 7, 3}, {0, 0, 0}, {.ortho_height = 12});
    expect_floor_is_lit_by_all({49, 67});
}

TEST_F(Lights, FogFollowsBeersLaw) {
    add(shapes::quad(), unlit(red), compose(dvec3(0), unrotated, vec3(100)));
    look({0, 0, 5}, {0, 0, 0}, {.fov_degrees = 90});
    frame.lighting.fog = {.color = {0, 0, 1}, .density = 0.2F};
    EXPECT_TRUE(shows(render(), [&](uvec2 pixel) {
        return glm::mix(blue, red,
                        std::exp(-0.2F * glm::distance(*point_on_plane(pixel, uvec2(64)), vec3(0, 0, 5))));
    }));
}

TEST_F(Lights, AmbientOcclusionDarkensCornersAndNotOpenGround) {
    frame.lighting.environment = uniform_environment(1);
    // Dark and without gloss, so that next to no light bounces between the two.
    const auto dark = resources.create_pbr({.base_color = {0.1F, 0.1F, 0.1F, 1}, .specular = 0});
    add(shapes::plane({vec2(40)}), dark);
    add(shapes::quad(), dark, compose(dvec3(0), unrotated, vec3(40)));
    look({0, 3, 3}, {0, 0, 0});
    frame.settings.samples = 4;
    frame.settings.ambient_occlusion_radius = 0;
    const Image plain = render(uvec2(96));
    frame.settings.ambient_occlusion_radius = 0.5F;
    const Image occluded = render(uvec2(96));
    // In the corner the wall hides half of the floor's sky.
    EXPECT_NEAR(occluded.at({48, 48}).r / plain.at({48, 48}).r, 0.6F, 0.2F);
    EXPECT_TRUE(shows(
        occluded,
        [&](uvec2 pixel) {
            return pixel.y < 24 || pixel.y > 72 ? std::optional(plain.at(pixel)) : std::nullopt;
        },
        0.004F));
}

TEST_F(Environments, AWhiteSphereDisappearsInAFurnace) {
    frame.lighting.environment = uniform_environment(0.5F);
    view().background.sky = true;
    const auto material = resources.create_pbr({});
    add(shapes::sphere({0.9F}), material);
    look({0, 1, 2.5}, {0, 0, 0});
    for (const float metallic : {1.0F, 0.0F}) {
        for (int step = 0; step <= 10; ++step) {
            material->set("metallic", metallic);
            material->set("roughness", static_cast<float>(step) / 10);
            EXPECT_TRUE(is_all(render(), {0.5F, 0.5F, 0.5F, 1}, 0.03F * 0.5F))
                << "metallic " << metallic << ", roughness " << step / 10.0;
        }
    }
}

/// Radiance that is linear in the direction, so that its convolutions have closed forms.
vec4 gradient(const vec3& direction) {
    return {0.5F + 0.5F * direction, 1};
}

Image gradient_panorama() {
    const auto texel = [](uvec2 pixel) {
        const float azimuth = ((static_cast<float>(pixel.x) + 0.5F) / 256 - 0.5F) * 2 * pi; // atan2(z, x)
        const float polar = (static_cast<float>(pixel.y) + 0.5F) / 128 * pi;
        return gradient(
            {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)});
    };
    return paint({256, 128}, texel, PixelFormat::rgba32f);
}

TEST_F(Environments, TheSkyShowsThePanoramaInEveryDirection) {
    frame.lighting.environment = resources.create_environment(gradient_panorama());
    view().background.sky = true;
    for (const dvec3& ahead : {dvec3(1, 0, 0), dvec3(-1, 0, 0), dvec3(0, 1, 0), dvec3(0, -1, 0),
                               dvec3(0, 0, 1), dvec3(0, 0, -1)}) {
        look(dvec3(0), ahead, {.fov_degrees = 90});
        EXPECT_TRUE(shows(
            render({33, 33}), [&](uvec2 pixel) { return gradient(ray_through(pixel, {33, 33})); }, 0.015F));
    }
}

TEST_F(Environments, MirrorsReflectItAndMatteSurfacesGatherIt) {
    frame.lighting.environment = resources.create_environment(gradient_panorama());
    const auto mirror = resources.create_pbr({.metallic = 1, .roughness = 0});
    for (int shot = 0; shot < 8; ++shot) {
        const quat facing = random_rotation();
        const vec3 normal = facing * vec3(0, 0, 1);
        look(facing * vec3(1, 0, 3), dvec3(0));
        clear();
        add(shapes::quad(), mirror, compose(dvec3(0), facing));
        EXPECT_TRUE(
            is_near(center_of(render({9, 9})), gradient(facing * glm::normalize(vec3(-1, 0, 3))), 0.015F));
        clear();
        add(shapes::quad(), matte(), compose(dvec3(0), facing));
        EXPECT_TRUE(is_near(center_of(render({9, 9})), gradient(normal * (2 / 3.0F)), 0.025F));
    }
}

TEST_F(Environments, ASmallSunBrighterThanAHalfFloatKeepsItsEnergy) {
    const uvec2 size{512, 256};
    const float radiance = 100000;
    const auto texel = [&](uvec2 pixel) {
        return vec4(vec3(pixel == uvec2(384, 128) ? radiance : 0), 1);
    }; // at +Z
    frame.lighting.environment = resources.create_environment(paint(size, texel, PixelFormat::rgba32f));
    frame.lighting.environment_intensity = 0.25F;
    add_wall(matte());
    const float solid_angle = (2 * pi / 512) * (pi / 256);
    const float expected = 0.25F * radiance * solid_angle / pi;
    EXPECT_NEAR(center_of(render()).g, expected, 0.08F * expected);
}

} // namespace
} // namespace tessera::test
