#include "model/loading.hpp"
#include "tessera/core/parallel.hpp"
#include "voxels/vox_reader.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <atomic>

namespace tessera {
namespace {

/// Four bytes of a file can make twelve triangles, so this is below the limit of other formats.
constexpr std::uint64_t max_triangles = 50'000'000;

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

/// Throws before any triangle is made, if there would be too many.
std::vector<BlockMesher> gather_voxels(const std::filesystem::path& path, const VoxData& data,
                                       std::span<const std::uint8_t> is_opaque) {
    std::vector<BlockMesher> meshers(data.models.size());
    std::atomic_uint64_t triangles = 0;
    parallel_for(meshers.size(), [&](std::size_t index) {
        for (const VoxData::Voxel& voxel : data.models[index].voxels) {
            meshers[index].add({voxel.x, voxel.y, voxel.z}, voxel.material);
        }
        triangles += meshers[index].count_triangles(is_opaque);
        if (triangles > max_triangles) {
            throw Error(
                fmt::format("{}: its voxels make more than {} triangles", path.string(), max_triangles));
        }
    });
    return meshers;
}

/// A primitive's material is still its palette index.
ModelData::Mesh to_mesh(const BlockMesher& mesher, std::span<const std::uint8_t> is_opaque) {
    ModelData::Mesh mesh;
    for (auto& [index, geometry] :
         mesher.build(is_opaque, [](voxel::BlockId block, voxel::Face) { return block; })) {
        geometry.uv0 = std::vector<vec2>();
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
    const std::vector<BlockMesher> meshers = gather_voxels(path, data, is_opaque);

    ModelData model{.meshes = std::vector<ModelData::Mesh>(meshers.size()), .voxels = 0};
    Jobs jobs;
    for (std::size_t index = 0; index < meshers.size(); ++index) {
        *model.voxels += data.models[index].voxels.size();
        jobs.add(data.models[index].voxels.size(),
                 [&, index] { model.meshes[index] = to_mesh(meshers[index], is_opaque); });
    }
    jobs.run(options.on_progress);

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
    std::uint64_t placed = 0;
    for (const VoxData::Placement& placement : data.placements) {
        placed += model.meshes[placement.model].primitives.size();
        if (placed > max_placed_primitives) {
            throw Error(fmt::format("{}: its models' colours are placed more than {} times", path.string(),
                                    max_placed_primitives));
        }
        model.nodes.push_back(to_node(placement));
    }
    return model;
}

} // namespace tessera
