#include "tessera/assets/model.hpp"

#include "model/loading.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/parallel.hpp"
#include "text.hpp"

#include <fmt/format.h>

namespace tessera {

ModelData load_model(const std::filesystem::path& path, const ModelOptions& options) {
    const Blob file = map_blob(path);
    const std::string extension = lower_case(path.extension().string());
    if (as_text(file.bytes).starts_with("glTF") || extension == ".gltf" || extension == ".glb") {
        return load_gltf(path, file, options);
    }
    if (extension == ".obj") {
        return load_obj(path, file, options);
    }
    throw Error(
        fmt::format("{}: this format is not supported; use glTF 2.0 (.gltf, .glb) or Wavefront OBJ (.obj)",
                    path.string()));
}

std::vector<dmat4> node_transforms(std::span<const ModelData::Node> nodes) {
    std::vector<dmat4> transforms;
    transforms.reserve(nodes.size());
    for (const ModelData::Node& node : nodes) {
        if (node.parent && *node.parent >= transforms.size()) {
            throw Error(fmt::format("node {}: its parent, {}, must be an earlier node", transforms.size(),
                                    *node.parent));
        }
        const dmat4 local = compose(node.position, node.rotation, node.scale);
        transforms.push_back(node.parent ? transforms[*node.parent] * local : local);
    }
    return transforms;
}

namespace {

/// Whether each axis goes to an axis, so that a box stays a box.
bool keeps_axes(const dmat4& transform) {
    const auto zeros = [&](int row) {
        return int{transform[0][row] == 0} + int{transform[1][row] == 0} + int{transform[2][row] == 0};
    };
    return zeros(0) >= 2 && zeros(1) >= 2 && zeros(2) >= 2;
}

Bounds placed_bounds(const ModelData::Mesh& mesh, const dmat4& transform) {
    const glm::dmat3 linear(transform);
    const dvec3 offset(transform[3]);
    Bounds bounds;
    for (const ModelData::Primitive& primitive : mesh.primitives) {
        for (const vec3& position : primitive.geometry.positions) {
            bounds.include(linear * dvec3(position) + offset);
        }
    }
    return bounds;
}

} // namespace

Bounds compute_bounds(const ModelData& model) {
    constexpr std::size_t items_per_task = 4;
    std::vector<Bounds> local(model.meshes.size());
    parallel_ranges(local.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t mesh = begin; mesh < end; ++mesh) {
            for (const ModelData::Primitive& primitive : model.meshes[mesh].primitives) {
                local[mesh].include(compute_bounds(primitive.geometry));
            }
        }
    });

    // A turned mesh's vertices are visited only if the box around its box could add something.
    const std::vector<dmat4> transforms = node_transforms(model.nodes);
    Bounds bounds;
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const std::optional<std::uint32_t> mesh = model.nodes[index].mesh;
        if (!mesh || local.at(*mesh).empty()) {
            continue;
        }
        const Bounds loose = local[*mesh].transformed(transforms[index]);
        if (keeps_axes(transforms[index])) {
            bounds.include(loose);
        } else if (glm::min(loose.min, bounds.min) != bounds.min ||
                   glm::max(loose.max, bounds.max) != bounds.max) {
            bounds.include(placed_bounds(model.meshes[*mesh], transforms[index]));
        }
    }
    return bounds;
}

std::uint64_t count_triangles(const ModelData& model) {
    std::vector<std::uint64_t> counts;
    for (const ModelData::Mesh& mesh : model.meshes) {
        std::uint64_t& count = counts.emplace_back(0);
        for (const ModelData::Primitive& primitive : mesh.primitives) {
            count += primitive.geometry.triangle_count();
        }
    }
    std::uint64_t total = 0;
    for (const ModelData::Node& node : model.nodes) {
        total += node.mesh ? counts.at(*node.mesh) : 0;
    }
    return total;
}

} // namespace tessera
