#include "showcase.hpp"

#include "tessera/assets/shapes.hpp"
#include "values.hpp"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <numbers>

namespace tessera::cli {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float floor_radius = 2.1F;

/// Which of the mosaic's colours lies at a place: a rosette inside a border.
std::size_t pattern(float radius, float angle) {
    const float outwards = radius / floor_radius;
    if (outwards > 0.86F) {
        return outwards > 0.9F && outwards < 0.94F ? 4 : 0;
    }
    const float petals = outwards + 0.11F * std::abs(std::sin(4 * angle)) * std::min(outwards * 3, 1.0F);
    return std::array<std::size_t, 7>{
        4, 3, 1, 3, 2, 1, 3}[std::min<std::size_t>(static_cast<std::size_t>(petals * 7.5F), 6)];
}

/// Rings of glazed tiles, each a little off true, on a round slab.
void add_mosaic(Scene& scene, Resources& resources) {
    const std::array glazes{
        resources.create_pbr({.base_color = hex_color(0x17375E), .roughness = 0.25F}),
        resources.create_pbr({.base_color = hex_color(0x1F8A9C), .roughness = 0.25F}),
        resources.create_pbr({.base_color = hex_color(0x8FD0CB), .roughness = 0.3F}),
        resources.create_pbr({.base_color = hex_color(0xEFE9DA), .roughness = 0.35F}),
        resources.create_pbr({.base_color = hex_color(0xF5C462), .metallic = 1, .roughness = 0.35F})};
    constexpr int rings = 26;
    constexpr float pitch = floor_radius / rings;
    const Ref<Geometry> tile = resources.create_geometry(
        {.mesh = shapes::cube({0.88F * pitch, 0.03F, 0.88F * pitch}), .material = glazes[0]});
    const Entity mosaic = scene.create({}, Name{"Mosaic"});
    for (int ring = 1; ring < rings; ++ring) {
        const float radius = static_cast<float>(ring) * pitch;
        const int count = static_cast<int>(full_turn * (static_cast<float>(ring) - 0.3F));
        for (int index = 0; index < count; ++index) {
            const float angle = full_turn * static_cast<float>(index) / static_cast<float>(count);
            const vec3 wobble =
                glm::sin(vec3(12.9F, 78.2F, 37.7F) * static_cast<float>(index * 31 + ring * 17)) * 0.03F;
            const Entity piece = scene.create({{radius * std::sin(angle), -0.015, radius * std::cos(angle)},
                                               quat(vec3(0, angle, 0) + wobble)},
                                              MeshRenderer{tile, glazes[pattern(radius, angle)]});
            scene.set_parent(piece, mosaic);
        }
    }
    const Ref<MaterialInstance> stone =
        resources.create_pbr({.base_color = hex_color(0x77726B), .roughness = 0.8F});
    scene.create(
        {{0, -0.088, 0}}, Name{"Slab"},
        MeshRenderer{resources.create_geometry(
            {.mesh = shapes::cylinder({.radius = floor_radius + 0.03F, .height = 0.16F, .segments = 192}),
             .material = stone})});
}

/// A trefoil: a torus whose rings are carried along the knot.
MeshData knot() {
    const auto path = [](float t) {
        return vec3((2 + std::cos(3 * t)) * vec2(std::sin(2 * t), std::cos(2 * t)), 1.1F * std::sin(3 * t)) *
               0.27F;
    };
    MeshData mesh = shapes::torus({.segments = 384, .tube_segments = 40});
    for (std::size_t index = 0; index < mesh.positions.size(); ++index) {
        const vec2 angles = glm::fract(mesh.uv0[index]) * full_turn;
        const vec3 along = glm::normalize(path(angles.x + 1e-3F) - path(angles.x - 1e-3F));
        const vec3 side = glm::normalize(glm::cross(along, vec3(0, 0, 1)));
        mesh.normals[index] = side * std::cos(angles.y) + glm::cross(along, side) * std::sin(angles.y);
        mesh.positions[index] = path(angles.x) + mesh.normals[index] * 0.155F;
    }
    mesh.tangents.clear();
    return mesh;
}

void add_objects(Scene& scene, Resources& resources) {
    const auto place = [&](const char* name, const Pose& pose, MeshData mesh, const PbrDesc& material) {
        scene.create(pose, Name{name},
                     MeshRenderer{resources.create_geometry(
                         {.mesh = std::move(mesh), .material = resources.create_pbr(material)})});
    };
    const auto ball = [&](const char* name, float x, float z, float radius, const PbrDesc& material) {
        place(name, {{x, radius, z}}, shapes::sphere({.radius = radius, .segments = 96, .rings = 48}),
              material);
    };
    place("Plinth", {{-0.1, 0.15, -0.45}},
          shapes::cylinder({.radius = 0.62F, .height = 0.3F, .segments = 96}),
          {.base_color = hex_color(0xF2EFE8), .roughness = 0.5F});
    place("Knot", {{-0.1, 1.2, -0.45}, quat(vec3(0, 0.3F, full_turn / 2))}, knot(),
          {.base_color = hex_color(0xFFD27A), .metallic = 1, .roughness = 0.2F});
    ball("Silver ball", 1.15F, 0.15F, 0.43F,
         {.base_color = hex_color(0xF4F5F7), .metallic = 1, .roughness = 0.05F});
    ball("Red ball", -0.95F, 0.8F, 0.38F, {.base_color = hex_color(0xD0331F), .roughness = 0.15F});
    ball("Copper ball", 1.05F, 1.1F, 0.19F,
         {.base_color = hex_color(0xF6B79A), .metallic = 1, .roughness = 0.4F});
    place("Ring", {{0.15, 0.11, 1.2}}, shapes::torus({.radius = 0.27F, .tube_radius = 0.11F}),
          {.base_color = hex_color(0x20242B), .roughness = 0.2F});
    place("Cone", {{-1.25, 0.55, -0.75}}, shapes::cone({.radius = 0.32F, .height = 1.1F}),
          {.base_color = hex_color(0xF0A231), .roughness = 0.6F});
}

} // namespace

Bounds build_showcase(Scene& scene, Resources& resources) {
    add_mosaic(scene, resources);
    add_objects(scene, resources);
    // The floor is round, so the corners of the true bounds are empty.
    return {{-1.5, -0.5, -1.5}, {1.5, 1.3, 1.5}};
}

} // namespace tessera::cli
