#include "model/loading.hpp"
#include "voxels/vox_reader.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <atomic>

namespace tessera {
namespace {

ModelData::Material to_material(const VoxData::Material& source, std::size_t index) {
    const vec3 color = srgb_to_linear(vec3(source.color) / 255.0F);
    return {.name = fmt::format("colour {}", index),
            .base_color = {color, 1},
            .metallic = source.metallic,
            .roughness = source.roughness,
            .emissive = color * source.emission,
            .ior = source.ior,
            .transmission = source.transmission};
}

ModelData::Node to_node(const VoxData::Placement& placement) {
    const mat3 linear(placement.transform);
    const float sign = glm::determinant(linear);
    return {.name = placement.name,
            .position = placement.transform[3],
            .rotation = glm::quat_cast(linear * sign),
            .scale = vec3(sign),
            .mesh = placement.model};
}

/// A primitive's material is still its palette index.
ModelData::Mesh to_mesh(const VoxData::Model& model, std::span<const std::uint8_t> is_opaque,
                        std::atomic_uint64_t& triangles) {
    BlockMesher mesher;
    for (const VoxData::Voxel& voxel : model.voxels) {
        mesher.add({voxel.x, voxel.y, voxel.z}, voxel.material);
    }
    ModelData::Mesh mesh;
    for (auto& [index, geometry] :
         mesher.build(is_opaque, [](voxel::BlockId block, voxel::Face) { return block; })) {
        geometry.uv0 = std::vector<vec2>();
        triangles += geometry.triangle_count();
        mesh.primitives.push_back({std::move(geometry), index});
    }
    return mesh;
}

} // namespace

ModelData load_vox_model(const std::filesystem::path& path, const Blob& file, const ModelOptions& options) {
    const VoxData data = vox::read_vox(path, file.bytes);
    std::array<std::uint8_t, 256> is_opaque{};
    for (std::size_t index = 1; index < is_opaque.size(); ++index) {
        is_opaque[index] = data.materials[index].transmission == 0 ? 1 : 0;
    }

    ModelData model{.meshes = std::vector<ModelData::Mesh>(data.models.size()), .voxels = 0};
    std::atomic_uint64_t triangles = 0;
    Jobs jobs;
    for (std::size_t index = 0; index < data.models.size(); ++index) {
        *model.voxels += data.models[index].voxels.size();
        jobs.add(data.models[index].voxels.size(), [&, index] {
            if (triangles <= max_model_triangles) {
                model.meshes[index] = to_mesh(data.models[index], is_opaque, triangles);
            }
        });
    }
    jobs.run(options.on_progress);
    if (triangles > max_model_triangles) {
        throw Error(
            fmt::format("{}: its voxels make more than {} triangles", path.string(), max_model_triangles));
    }

    std::map<std::uint32_t, std::uint32_t> numbers;
    for (ModelData::Mesh& mesh : model.meshes) {
        for (ModelData::Primitive& primitive : mesh.primitives) {
            const auto [entry, is_new] = numbers.try_emplace(*primitive.material, numbers.size());
            if (is_new) {
                model.materials.push_back(to_material(data.materials[entry->first], entry->first));
            }
            primitive.material = entry->second;
        }
    }
    std::ranges::transform(data.placements, std::back_inserter(model.nodes), to_node);
    return model;
}

} // namespace tessera
