#include "scenes.hpp"

#include <filament/Engine.h>
#include <filament/IndexBuffer.h>
#include <filament/IndirectLight.h>
#include <filament/LightManager.h>
#include <filament/Material.h>
#include <filament/RenderableManager.h>
#include <filament/Scene.h>
#include <filament/TransformManager.h>
#include <filament/VertexBuffer.h>
#include <geometry/SurfaceOrientation.h>
#include <gltfio/AssetLoader.h>
#include <gltfio/ResourceLoader.h>
#include <image/KtxUtility.h>
#include <utils/EntityManager.h>

#include <array>
#include <cmath>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <vector>

namespace peer {
namespace {

using namespace filament;
using namespace filament::math;

constexpr float sphere_radius = 0.4f;

std::vector<uint8_t> read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path.string());
    }
    return {std::istreambuf_iterator<char>(file), {}};
}

/// Filament uploads on another thread, so the descriptor owns the data until then.
template <typename T>
backend::BufferDescriptor hand_over(std::vector<T> values) {
    auto* owned = new std::vector<T>(std::move(values));
    const auto release = [](void*, size_t, void* user) { delete static_cast<std::vector<T>*>(user); };
    return {owned->data(), owned->size() * sizeof(T), release, owned};
}

void add_sun(Engine& engine, Scene& scene, const Options& options) {
    const utils::Entity sun = utils::EntityManager::get().create();
    LightManager::Builder(LightManager::Type::DIRECTIONAL)
        .direction(normalize(options.sun))
        .intensity(100'000) // lux, to suit the camera's default exposure
        .castShadows(options.shadows)
        .build(engine, sun);
    scene.addEntity(sun);
}

void add_environment(Engine& engine, Scene& scene, const std::filesystem::path& path) {
    // cmgen --deploy=NAME writes NAME/NAME_ibl.ktx.
    const auto prefix = is_directory(path) ? path / canonical(path).filename() : path;
    const auto bytes = read_file(prefix.string() + "_ibl.ktx");
    auto bundle = std::make_unique<image::KtxBundle>(bytes.data(), bytes.size());
    std::array<float3, 9> harmonics{};
    if (!bundle->getSphericalHarmonics(harmonics.data())) {
        throw std::runtime_error(prefix.string() + "_ibl.ktx holds no spherical harmonics");
    }
    scene.setIndirectLight(IndirectLight::Builder()
                               .reflections(image::ktx::createTexture(&engine, bundle.release(), false))
                               .irradiance(3, harmonics.data())
                               .build(engine));
}

void add_model(Engine& engine, Scene& scene, const std::filesystem::path& path) {
    const auto bytes = read_file(path);
    auto* loader = gltfio::AssetLoader::create({&engine, gltfio::createUbershaderLoader(&engine)});
    auto* asset = loader->createAssetFromBinary(bytes.data(), bytes.size());
    if (!asset || !gltfio::ResourceLoader({&engine, path.c_str(), true, false}).loadResources(asset)) {
        throw std::runtime_error("cannot load " + path.string() + " as binary glTF");
    }
    scene.addEntities(asset->getEntities(), asset->getEntityCount());
}

struct Mesh {
    VertexBuffer* vertices;
    IndexBuffer* indices;
};

/// A UV sphere of 2,048 triangles: the rings at the poles have one a segment, the others two.
Mesh create_sphere(Engine& engine) {
    constexpr int segments = 32;
    constexpr int rings = 33;
    std::vector<float3> normals;
    std::vector<float3> positions;
    for (int ring = 0; ring <= rings; ++ring) {
        for (int segment = 0; segment < segments; ++segment) {
            const double polar = F_PI * ring / rings;
            const double azimuth = 2 * F_PI * segment / segments;
            normals.emplace_back(std::sin(polar) * std::cos(azimuth), std::cos(polar),
                                 std::sin(polar) * std::sin(azimuth));
            positions.push_back(normals.back() * sphere_radius);
        }
    }
    std::vector<ushort3> triangles;
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < segments; ++segment) {
            const int corner = ring * segments + segment;
            const int next = ring * segments + (segment + 1) % segments;
            if (ring > 0) {
                triangles.emplace_back(corner, next, corner + segments);
            }
            if (ring < rings - 1) {
                triangles.emplace_back(next, next + segments, corner + segments);
            }
        }
    }
    std::vector<short4> frames(normals.size());
    const std::unique_ptr<geometry::SurfaceOrientation> orientation(
        geometry::SurfaceOrientation::Builder().vertexCount(normals.size()).normals(normals.data()).build());
    orientation->getQuats(frames.data(), frames.size());

    const Mesh mesh{VertexBuffer::Builder()
                        .vertexCount(positions.size())
                        .bufferCount(2)
                        .attribute(POSITION, 0, VertexBuffer::AttributeType::FLOAT3)
                        .attribute(TANGENTS, 1, VertexBuffer::AttributeType::SHORT4)
                        .normalized(TANGENTS)
                        .build(engine),
                    IndexBuffer::Builder()
                        .indexCount(3 * triangles.size())
                        .bufferType(IndexBuffer::IndexType::USHORT)
                        .build(engine)};
    mesh.vertices->setBufferAt(engine, 0, hand_over(std::move(positions)));
    mesh.vertices->setBufferAt(engine, 1, hand_over(std::move(frames)));
    mesh.indices->setBuffer(engine, hand_over(std::move(triangles)));
    return mesh;
}

void add_spheres(Engine& engine, Scene& scene, uint32_t count) {
    const auto package = read_file(beside_program("sphere.filamat"));
    const Material* material = Material::Builder().package(package.data(), package.size()).build(engine);
    const Mesh mesh = create_sphere(engine);

    uint64_t side = 1;
    while (side * side * side < count) {
        ++side;
    }
    for (uint32_t i = 0; i < count; ++i) {
        const utils::Entity sphere = utils::EntityManager::get().create();
        const uint3 cell(i % side, i / side % side, i / side / side);
        engine.getTransformManager().create(sphere, {}, mat4f::translation(float3(cell) - (side - 1) / 2.0f));
        RenderableManager::Builder(1)
            .boundingBox({float3(0), float3(sphere_radius)})
            .geometry(0, RenderableManager::PrimitiveType::TRIANGLES, mesh.vertices, mesh.indices)
            .material(0, material->getDefaultInstance())
            .castShadows(true)
            .build(engine, sphere);
        scene.addEntity(sphere);
        if (i % 256 == 255) {
            engine.flushAndWait(); // Filament's command buffer has a fixed size
        }
    }
}

} // namespace

void populate(Engine& engine, Scene& scene, const Options& options) {
    add_sun(engine, scene, options);
    if (!options.ibl.empty()) {
        add_environment(engine, scene, options.ibl);
    }
    if (options.model.empty()) {
        add_spheres(engine, scene, options.spheres);
    } else {
        add_model(engine, scene, options.model);
    }
}

} // namespace peer
