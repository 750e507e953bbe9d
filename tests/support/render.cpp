#include "support/render.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cstdlib>

namespace tessera::test {
namespace {

/// From -1 to 1 in y, which points up, with square pixels.
vec2 picture_point(uvec2 pixel, uvec2 size) {
    return (2.0F * vec2(pixel) + 1.0F - vec2(size)) / static_cast<float>(size.y) * vec2(1, -1);
}

} // namespace

RenderTest::RenderTest()
    : frame{.instances = &instances,
            .views = {{.viewpoint = {.position = {0, 0, 5}, .projection = {.ortho_height = 2}}}},
            .settings = {.samples = 1, .tone_map = ToneMap::linear}} {}

Ref<MaterialInstance> RenderTest::unlit(const vec4& color, AlphaMode alpha_mode) {
    return resources.create_pbr({.base_color = color, .alpha_mode = alpha_mode, .unlit = true});
}

Ref<MaterialInstance> RenderTest::matte(const vec4& color) {
    return resources.create_pbr({.base_color = color, .roughness = 1});
}

Ref<Geometry> RenderTest::geometry(MeshData mesh, Ref<MaterialInstance> material) {
    return resources.create_geometry({.mesh = std::move(mesh), .material = std::move(material)});
}

Ref<Environment> RenderTest::uniform_environment(float radiance) {
    return resources.create_environment(
        paint({16, 8}, [=](uvec2) { return vec4(vec3(radiance), 1); }, PixelFormat::rgba32f));
}

TextureMap RenderTest::nearest_map(const Image& image, ColorSpace color_space) {
    return {resources.create_texture(image, color_space),
            {Filter::nearest, Filter::nearest, MipFilter::none}};
}

InstanceSet::Id RenderTest::add(MeshData mesh, Ref<MaterialInstance> material, const dmat4& transform) {
    return instances.add({.geometry = geometry(std::move(mesh), std::move(material)),
                          .transform = transform,
                          .id = static_cast<std::uint32_t>(instances.size() + 1)});
}

InstanceSet::Id RenderTest::add_wall(Ref<MaterialInstance> material, double z) {
    return add(shapes::quad(), std::move(material), compose({0, 0, z}, unrotated, vec3(2)));
}

void RenderTest::add_sun(const vec3& direction, float intensity, bool casts_shadows) {
    frame.lighting.lights.push_back(
        {.light = {.intensity = intensity, .casts_shadows = casts_shadows}, .direction = direction});
}

void RenderTest::look(const dvec3& eye, const dvec3& target, const Projection& projection) {
    view().viewpoint = Viewpoint::looking_at(eye, target, projection);
}

vec3 RenderTest::ray_through(uvec2 pixel, uvec2 size) {
    const Viewpoint& camera = view().viewpoint;
    const float spread =
        camera.projection.ortho_height > 0 ? 0 : std::tan(glm::radians(camera.projection.fov_degrees) / 2);
    return camera.rotation * glm::normalize(vec3(picture_point(pixel, size) * spread, -1));
}

std::optional<vec3> RenderTest::point_on_plane(uvec2 pixel, uvec2 size, const vec3& normal) {
    const Viewpoint& camera = view().viewpoint;
    const vec3 start =
        vec3(camera.position) +
        camera.rotation * vec3(picture_point(pixel, size) * camera.projection.ortho_height / 2.0F, 0);
    const vec3 ray = ray_through(pixel, size);
    const float distance = -glm::dot(start, normal) / glm::dot(ray, normal);
    return distance > 0 && std::isfinite(distance) ? std::optional(start + ray * distance) : std::nullopt;
}

Image RenderTest::render(uvec2 size) {
    return keep(renderer.render(frame, {size, PixelFormat::rgba32f}));
}

Image RenderTest::render_bytes(uvec2 size) {
    return keep(renderer.render(frame, {size}));
}

Image RenderTest::draw(Target& target) {
    renderer.draw(target, frame);
    return keep(renderer.read(target));
}

std::uint64_t RenderTest::triangles_drawn(Target& target) {
    const FrameStats stats = renderer.measure(target, frame);
    return stats.triangles_compute + stats.triangles_hardware;
}

float RenderTest::random(float low, float high) {
    random_state_ = random_state_ * 1664525U + 1013904223U;
    return glm::mix(low, high, static_cast<float>(random_state_ >> 8U) / (1U << 24U));
}

vec3 RenderTest::random_point(float low, float high) {
    return {random(low, high), random(low, high), random(low, high)};
}

quat RenderTest::random_rotation() {
    return glm::normalize(quat{random(), random(), random(), random()});
}

Image RenderTest::keep(Image picture) {
    if (const char* folder = std::getenv("TESSERA_TEST_PICTURES")) {
        const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
        std::string name =
            fmt::format("{}.{}.{:02}.png", test.test_suite_name(), test.name(), pictures_kept_++);
        std::ranges::replace(name, '/', '.');
        const auto encoded = [&](uvec2 pixel) {
            const vec4 color = glm::clamp(picture.at(pixel), 0.0F, 1.0F);
            return picture.format == PixelFormat::rgba8 ? color : vec4(linear_to_srgb(color), color.a);
        };
        save_image(paint(picture.size, encoded), std::filesystem::path(folder) / name);
    }
    return picture;
}

} // namespace tessera::test
