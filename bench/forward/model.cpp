#include "forward/model.hpp"

namespace tessera::bench {
namespace {

using glm::mat4x3;

/// By mesh.
std::vector<std::vector<mat4x3>> find_places(const ModelData& data) {
    std::vector<std::vector<mat4x3>> places(data.meshes.size());
    const std::vector<dmat4> transforms = node_transforms(data.nodes);
    for (std::size_t index = 0; const ModelData::Node& node : data.nodes) {
        const dmat4& transform = transforms[index++];
        if (node.mesh && node.instances.empty()) {
            places[*node.mesh].emplace_back(transform);
        }
        for (const auto& pose : node.instances) {
            places[*node.mesh].emplace_back(transform * compose(pose.position, pose.rotation, pose.scale));
        }
    }
    return places;
}

/// Pads `list` to `first` items before that, so that all of a vertex's attributes have one number.
template <typename Item>
void append_at(std::vector<Item>& list, std::size_t first, const std::vector<Item>& items) {
    if (!items.empty()) {
        list.resize(first);
        list.insert(list.end(), items.begin(), items.end());
    }
}

/// Appends what the material needs of a mesh, and returns the options for that.
std::uint32_t append_mesh(MeshData& all, const MeshData& mesh, const MaterialInstance& material) {
    const std::size_t first = all.positions.size();
    const bool bumps = material.map("normal_map").texture != nullptr;
    append_at(all.indices, all.indices.size(), mesh.indices);
    append_at(all.positions, first, mesh.positions);
    append_at(all.normals, first, mesh.normals);
    append_at(all.joints, 4 * first, mesh.joints);
    append_at(all.weights, 4 * first, mesh.weights);
    if (material.map("base_color_map").texture) {
        append_at(all.uv0, first, mesh.uv0);
    }
    if (bumps) {
        append_at(all.tangents, first, mesh.tangents);
    }
    return (bumps ? shader::forward_tangents : 0) | (mesh.influences == 4 ? shader::forward_skinned : 0);
}

} // namespace

ForwardModel::ForwardModel(Forward& forward, ModelData data) : forward_(forward) {
    lighting = forward.bench.scene.frame(picture_size).lighting;
    for (const ModelData::Node& node : data.nodes) {
        if (node.light) {
            const ModelData::Light& light = data.lights[*node.light];
            lighting.lights.push_back(
                {{LightType::point, light.color, light.intensity, light.range}, node.position});
        }
    }
    // The engine makes the materials and textures, for which it wants a mesh.
    Resources& resources = forward.bench.resources;
    materials_ = resources
                     .create_model({.textures = std::move(data.textures),
                                    .materials = data.materials,
                                    .meshes = {{.primitives = {{shapes::quad()}}}}})
                     ->materials;
    materials_.push_back(resources.default_material());
    add_meshes(data);
}

void ForwardModel::add_meshes(const ModelData& data) {
    const auto size = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
    MeshData all;
    std::vector<mat4x3> matrices;
    for (std::size_t index = 0; const std::vector<mat4x3>& places : find_places(data)) {
        for (const auto& [mesh, material, variants] : data.meshes[index++].primitives) {
            ForwardDraw& draw =
                draws.emplace_back(materials_[material.value_or(materials_.size() - 1)].get());
            draw.range = {size(mesh.indices), size(places), size(all.indices),
                          static_cast<std::int32_t>(all.positions.size()), size(matrices)};
            draw.options = append_mesh(all, mesh, *draw.material);
            if (places.size() == 1 && data.meshes.size() > 1) {
                const Bounds box = compute_bounds(mesh);
                draw.bounds = {places[0] * vec4(box.center(), 1),
                               glm::length(mat3(places[0]) * vec3(box.size())) / 2};
            }
        }
        append_at(matrices, matrices.size(), places);
    }
    std::vector<vec3> offsets;
    if (std::ranges::all_of(matrices, [](const mat4x3& matrix) { return mat3(matrix) == mat3(1); })) {
        std::ranges::transform(matrices, std::back_inserter(offsets),
                               [](const mat4x3& each) { return each[3]; });
    }

    const auto keep = [&](const auto& items) {
        return items.empty() ? 0 : buffers.emplace_back(forward_.upload(items)).address();
    };
    indices = forward_.upload(all.indices);
    shader::ForwardMesh shared{keep(all.positions),
                               keep(all.normals),
                               keep(all.tangents),
                               keep(all.uv0),
                               keep(all.joints),
                               keep(all.weights),
                               offsets.empty() ? keep(matrices) : keep(offsets)};
    for (ForwardDraw& draw : draws) {
        ++shared.id;
        draw.mesh = shared;
        draw.options |= offsets.empty() ? shader::forward_matrices : 0;
    }
}

std::span<mat4x3> ForwardModel::pose(std::uint32_t instance_count, std::uint32_t joint_count) {
    const std::size_t count = std::size_t{instance_count} * joint_count;
    graph::Graph& graph = forward_.graph;
    if (!poses_) {
        poses_ = buffers.emplace_back(graph.device(), gpu::BufferDesc{"poses", count * sizeof(mat4x3)});
    }
    for (ForwardDraw& draw : draws) {
        draw = {draw.material, draw.range, draw.options | shader::forward_matrices, draw.mesh};
        draw.range.instanceCount = instance_count;
        draw.range.firstInstance = 0;
        draw.mesh.places = poses_.address();
        draw.mesh.joint_count = joint_count;
    }
    const std::span<std::byte> staging = graph.upload(graph.import(poses_), {0, count * sizeof(mat4x3)});
    return {reinterpret_cast<mat4x3*>(staging.data()), count};
}

Side forward_side(std::function<ModelData(const Options&)> load, const dvec3& eye, const BenchDesc& desc) {
    const auto run = [load = std::move(load), eye](Bench& bench) {
        bench.set_stage(eye);
        Forward forward(bench);
        const ForwardModel model(forward, load(bench.options()));
        forward.report("", [&](int) { forward.draw(model, Viewpoint::looking_at(eye, dvec3(0))); });
    };
    return bench_side("forward", run, desc);
}

} // namespace tessera::bench
