#include "tessera/assets/model.hpp"

#include "mesh/vertices.hpp"
#include "model/loading.hpp"
#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {

bool is_model(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".obj" || extension == ".vox";
}

ModelData load_model(const std::filesystem::path& path, const ModelOptions& options) {
    const Finder finder(path, options.asset_root);
    const Blob file = map_blob(path);
    const std::string extension = extension_of(path);
    if (as_text(file.bytes).starts_with("glTF") || extension == ".gltf" || extension == ".glb") {
        return load_gltf(path, file, finder, options);
    }
    if (extension == ".vox") {
        return load_vox_model(path, file, options);
    }
    if (extension == ".obj") {
        return load_obj(path, file, finder, options);
    }
    throw Error(fmt::format("{}: this format is not supported; use glTF 2.0 (.gltf, .glb), Wavefront OBJ "
                            "(.obj) or MagicaVoxel (.vox)",
                            path.string()));
}

ModelPose rest_pose(std::span<const ModelData::Node> nodes) {
    ModelPose pose;
    pose.nodes.reserve(nodes.size());
    for (const ModelData::Node& node : nodes) {
        pose.nodes.push_back({node.position, node.rotation, node.scale});
        pose.weights.insert(pose.weights.end(), node.morph_weights.begin(), node.morph_weights.end());
    }
    return pose;
}

std::vector<dmat4> node_transforms(std::span<const ModelData::Node> nodes) {
    std::vector<dmat4> transforms(nodes.size());
    node_transforms(nodes, rest_pose(nodes), transforms);
    return transforms;
}

void node_transforms(std::span<const ModelData::Node> nodes, const ModelPose& pose,
                     std::span<dmat4> transforms) {
    if (pose.nodes.size() != nodes.size() || transforms.size() < nodes.size()) {
        throw Error(fmt::format("{} nodes need as many poses and transforms, not {} and {}", nodes.size(),
                                pose.nodes.size(), transforms.size()));
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::optional<std::uint32_t> parent = nodes[index].parent;
        if (parent && *parent >= index) {
            throw Error(fmt::format("node {}: its parent, {}, must be an earlier node", index, *parent));
        }
        const dmat4 local = pose.nodes[index].matrix();
        transforms[index] = parent ? transforms[*parent] * local : local;
    }
}

std::vector<std::uint32_t> scene_nodes(const ModelData& model, std::optional<std::uint32_t> scene) {
    const std::uint32_t chosen = scene.value_or(model.default_scene);
    if (model.scenes.empty() && chosen == 0) {
        return sequence(model.nodes.size());
    }
    if (chosen >= model.scenes.size()) {
        throw Error(fmt::format("there is no scene {}; the model has {}", chosen, model.scenes.size()));
    }
    std::vector<bool> shown(model.nodes.size());
    for (const std::uint32_t root : model.scenes[chosen].roots) {
        shown.at(root) = true;
    }
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t index = 0; index < shown.size(); ++index) {
        const std::optional<std::uint32_t> parent = model.nodes[index].parent;
        if (shown[index] || (parent && shown.at(*parent))) {
            shown[index] = true;
            nodes.push_back(index);
        }
    }
    return nodes;
}

std::uint64_t count_triangles(const ModelData& model, std::optional<std::uint32_t> scene) {
    std::vector<std::uint64_t> counts;
    for (const ModelData::Mesh& mesh : model.meshes) {
        std::uint64_t& count = counts.emplace_back(0);
        for (const ModelData::Primitive& primitive : mesh.primitives) {
            count += primitive.geometry.triangle_count();
        }
    }
    std::uint64_t total = 0;
    for (const std::uint32_t index : scene_nodes(model, scene)) {
        const ModelData::Node& node = model.nodes[index];
        total += node.mesh ? counts.at(*node.mesh) * std::max<std::size_t>(node.instances.size(), 1) : 0;
    }
    return total;
}

} // namespace tessera
