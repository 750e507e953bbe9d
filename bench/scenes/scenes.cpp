#include "scenes/scenes.hpp"

#include "tessera/assets/shapes.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cstring>
#include <numbers>
#include <random>

namespace tessera::bench::scenes {
namespace {

class Dice {
public:
    /// In [-1, 1) on each axis.
    vec3 point() { return {unit_(engine_), unit_(engine_), unit_(engine_)}; }
    quat turn() { return {point() * std::numbers::pi_v<float>}; }

private:
    std::minstd_rand engine_; // NOLINT(bugprone-random-generator-seed): every run draws the same scene
    std::uniform_real_distribution<float> unit_{-1, 1};
};

vec3 hue(std::size_t index) {
    return glm::fract(vec3(0.618F, 0.414F, 0.732F) * static_cast<float>(index + 1));
}

std::size_t grid_side(std::size_t count) {
    return static_cast<std::size_t>(std::ceil(std::cbrt(count) - 1e-9));
}

MeshData triangle() {
    return {.positions = {{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {0, 0.5F, 0}},
            .normals = std::vector(3, vec3(0, 0, 1)),
            .indices = {0, 1, 2}};
}

/// Appends a copy of `part` that is scaled, turned and moved.
void append(MeshData& mesh, const MeshData& part, const vec3& scale, const quat& turn = quat(vec3(0)),
            const vec3& offset = vec3(0)) {
    for (const std::uint32_t index : part.indices) {
        mesh.indices.push_back(index + static_cast<std::uint32_t>(mesh.positions.size()));
    }
    for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
        mesh.positions.push_back(turn * (part.positions[vertex] * scale) + offset);
        mesh.normals.push_back(turn * part.normals[vertex]);
    }
    mesh.uv0.insert(mesh.uv0.end(), part.uv0.begin(), part.uv0.end());
}

MeshData pane(vec2 size) {
    MeshData mesh;
    append(mesh, shapes::quad(), {size, 1});
    return mesh;
}

void paint(const std::filesystem::path& file, std::uint32_t side, const auto& color_at) {
    Image image = Image::blank(uvec2(side));
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const vec2 uv = (vec2(index % side, index / side) + 0.5F) / static_cast<float>(side);
        const glm::u8vec4 bytes(vec4(color_at(uv)) * 255.0F);
        std::memcpy(&image.bytes[sizeof bytes * index], &bytes, sizeof bytes);
    }
    save_image(image, file);
}

} // namespace

ModelData::Material terracotta() {
    return {.base_color = {0.8F, 0.3F, 0.2F, 1}};
}

MeshData sphere(float radius) {
    return shapes::sphere({.radius = radius, .segments = 32, .rings = 33});
}

std::vector<dvec3> grid(std::size_t count) {
    const std::size_t side = grid_side(count);
    std::vector<dvec3> places;
    places.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        places.push_back(dvec3(index % side, index / side % side, index / side / side) -
                         (static_cast<double>(side) - 1) / 2);
    }
    return places;
}

dvec3 grid_eye(std::size_t count) {
    return dvec3(1.17, 0.89, 1.56) * static_cast<double>(grid_side(count));
}

void add(ModelData& scene, MeshData mesh, ModelData::Material material, std::span<const dvec3> places) {
    ModelData::Node& node = scene.nodes.emplace_back(ModelData::Node{.mesh = scene.meshes.size()});
    for (const dvec3& place : places) {
        node.instances.push_back({place});
    }
    scene.meshes.emplace_back().primitives.push_back({std::move(mesh), scene.materials.size()});
    scene.materials.push_back(std::move(material));
}

ModelData different_meshes() {
    constexpr std::size_t material_count = 1000;
    const MeshData ball = shapes::sphere({.radius = 0.4F, .segments = 16, .rings = 17});
    ModelData scene;
    for (const dvec3& place : grid(10'000)) {
        const std::size_t index = scene.meshes.size();
        MeshData mesh = ball;
        for (vec3& position : mesh.positions) {
            position *= 1 + 0.04F * std::sin(9 * position.y + 7 * position.x + static_cast<float>(index));
        }
        add(scene, std::move(mesh),
            {.base_color = {hue(index), 1},
             .metallic = static_cast<float>(index % 2),
             .roughness = 0.2F + 0.7F * hue(index).r},
            std::array{place});
        scene.meshes.back().primitives.front().material = index % material_count;
    }
    scene.materials.resize(material_count);
    return scene;
}

dvec3 scattered(std::size_t index) {
    return glm::fract(static_cast<double>(index + 1) * dvec3(0.8191725134, 0.6710436067, 0.5497004779));
}

ModelData hall() {
    ModelData scene;
    add(scene, shapes::cube({24, 0.2F, 24}), {.base_color = {0.45F, 0.3F, 0.2F, 1}, .roughness = 0.6F},
        std::array{dvec3(12, -0.1, 12)});
    const ModelData::Material plaster{.base_color = {0.8F, 0.78F, 0.7F, 1}, .roughness = 0.9F};
    for (int line = 0; line <= 4; ++line) {
        const float length = line % 4 == 0 ? 6 : 4.5F; // inner walls leave a doorway
        for (int room = 0; room < 4; ++room) {
            add(scene, shapes::cube({0.15F, 2.5F, length}), plaster,
                std::array{dvec3(6 * line, 1.25, 6 * room + 3)});
            add(scene, shapes::cube({length, 2.5F, 0.15F}), plaster,
                std::array{dvec3(6 * room + 3, 1.25, 6 * line)});
        }
    }
    std::vector meshes(350, shapes::sphere({.radius = 0.35F, .segments = 100, .rings = 101}));
    parallel_for(meshes.size(), [&](std::size_t index) {
        const vec3 waves = 8.0 + 25.0 * scattered(index + 1000);
        for (vec3& position : meshes[index].positions) {
            const vec3 ripple = glm::sin(position * waves);
            position *= 1 + 0.25F * ripple.x * ripple.y * ripple.z;
        }
        meshes[index].tangents.clear();
        generate_normals(meshes[index]);
    });
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        add(scene, std::move(meshes[index]), {.base_color = vec4(scattered(3 * index), 1), .roughness = 0.4F},
            std::array{scattered(index) * dvec3(23, 0.6, 23) + dvec3(0.5, 0.3, 0.5)});
    }
    return scene;
}

ModelData one_triangle(const Folder& /*folder*/) {
    ModelData scene;
    add(scene, triangle(), terracotta());
    return scene;
}

ModelData room(const Folder& /*folder*/) {
    MeshData walls = shapes::cube({8, 3, 10});
    std::ranges::reverse(walls.indices);
    std::ranges::transform(walls.normals, walls.normals.begin(), std::negate());
    ModelData scene;
    add(scene, walls, {.base_color = {0.8F, 0.75F, 0.6F, 1}, .roughness = 0.8F});
    add(scene, shapes::cube({2, 1, 1.2F}), terracotta(), std::array{dvec3(0, -1, 0)});
    return scene;
}

ModelData thicket(const Folder& /*folder*/) {
    ModelData scene;
    add(scene, sphere(0.45F), terracotta(), grid(4096));
    return scene;
}

ModelData needles(const Folder& /*folder*/) {
    Dice dice;
    MeshData mesh;
    for (int index = 0; index < 10'000; ++index) {
        const quat turn(dice.point() * vec3(0.3F, 0.3F, 3.2F));
        append(mesh, triangle(), {0.002F, 2, 1}, turn, dice.point() * vec3(1.6F, 0.8F, 0.5F));
    }
    ModelData scene;
    add(scene, mesh, terracotta());
    return scene;
}

ModelData foliage(const Folder& folder) {
    ModelData scene{.textures = {{"leaf.png"}}};
    paint(folder / scene.textures[0].name, 256, [](vec2 uv) {
        const float across = std::abs(uv.x - 0.5F);
        const float vein = glm::fract(8 * (uv.y - across)) < 0.15F ? 0.15F : 0;
        return vec4(0.2F + vein, 0.5F + vein, 0.15F, across < 1.4F * uv.y * (1 - uv.y) ? 1 : 0);
    });
    Dice dice;
    MeshData bush;
    for (int leaf = 0; leaf < 200; ++leaf) {
        const quat turn = dice.turn();
        append(bush, shapes::quad(), vec3(0.35F), turn, dice.point() * 0.7F);
    }
    std::vector<dvec3> places(400);
    std::ranges::generate(places, [&] { return dice.point() * vec3(10, 0.4F, 10); });
    add(scene, bush, {.base_color_map = {0}, .alpha_mode = AlphaMode::mask, .double_sided = true}, places);
    return scene;
}

ModelData glass(const Folder& /*folder*/) {
    ModelData scene;
    add(scene, pane({5, 3}), terracotta(), std::array{dvec3(0, 0, -2.1)});
    for (std::size_t index = 0; index < 20; ++index) { // from the back, as a forward renderer needs them
        const dvec3 place(0.6F * (vec2(hue(index)) - 0.5F), 0.1 * static_cast<double>(index) - 2);
        add(scene, pane({2.4F, 1.4F}),
            {.base_color = {hue(index), 0.1F}, .roughness = 0.1F, .alpha_mode = AlphaMode::blend},
            std::array{place});
    }
    return scene;
}

ModelData spheres(const Folder& /*folder*/) {
    ModelData scene;
    add(scene, sphere(), terracotta(), grid(1000));
    return scene;
}

ModelData lit_spheres(const Folder& folder) {
    ModelData scene = spheres(folder);
    for (const dvec3& place : grid(1000)) {
        scene.nodes.push_back({.position = place + 0.5, .light = scene.lights.size()});
        scene.lights.push_back({.color = hue(scene.lights.size()), .range = 1.5F});
    }
    return scene;
}

ModelData scan(const Folder& /*folder*/) {
    MeshData mesh = shapes::sphere({.radius = 1, .segments = 2500, .rings = 2001});
    mesh.tangents = {};
    mesh.uv0 = {};
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        vec3& position = mesh.positions[vertex];
        float height = 0;
        vec3 slope(0);
        for (const float waves : {5.0F, 23.0F, 111.0F}) {
            const vec3 s = glm::sin(position * waves);
            const vec3 c = glm::cos(position * waves);
            height += 0.4F * s.x * s.y * s.z / waves;
            slope += 0.4F * vec3(c.x * s.y * s.z, s.x * c.y * s.z, s.x * s.y * c.z);
        }
        mesh.normals[vertex] = glm::normalize(position * (1 + height + glm::dot(slope, position)) - slope);
        position *= 1 + height;
    }
    ModelData scene;
    add(scene, std::move(mesh), terracotta());
    return scene;
}

ModelData gallery(const Folder& folder) {
    ModelData scene;
    for (std::uint32_t index = 0; index < 500; ++index) {
        scene.textures.push_back({fmt::format("picture-{}.jpg", index)});
        add(scene, pane(vec2(0.95F)), {.base_color_map = {index}},
            std::array{dvec3(glm::dvec2(uvec2(index % 25, index / 25)) - glm::dvec2(12, 9.5), 0)});
    }
    parallel_for(scene.textures.size(), [&](std::size_t index) {
        paint(folder / scene.textures[index].name, 1024, [color = hue(index)](vec2 uv) {
            const vec2 cell = uv * 16.0F - vec2(ivec2(uv * 16.0F));
            return vec4(color * (0.4F + 0.6F * cell.x * cell.y), 1);
        });
    });
    return scene;
}

} // namespace tessera::bench::scenes
