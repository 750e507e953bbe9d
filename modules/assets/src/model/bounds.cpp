#include "mesh/vertices.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

/// Whether each axis goes to an axis, so that a box stays a box.
bool keeps_axes(const dmat4& transform) {
    const auto zeros = [&](int row) {
        return int{transform[0][row] == 0} + int{transform[1][row] == 0} + int{transform[2][row] == 0};
    };
    return zeros(0) >= 2 && zeros(1) >= 2 && zeros(2) >= 2;
}

/// Empty if the weights move nothing.
std::vector<vec3> morphed_positions(const MeshData& mesh, std::span<const float> weights) {
    std::vector<vec3> positions;
    for (std::size_t target = 0; target < std::min(weights.size(), mesh.morph_targets.size()); ++target) {
        const std::vector<vec3>& deltas = mesh.morph_targets[target].positions;
        if (weights[target] == 0 || deltas.empty()) {
            continue;
        }
        if (positions.empty()) {
            positions = mesh.positions;
        }
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            positions[vertex] += deltas[vertex] * weights[target];
        }
    }
    return positions;
}

/// Grows a box around the meshes of nodes in one pose.
class PosedBounds {
public:
    PosedBounds(const ModelData& model, const ModelPose& pose)
        : model_(&model), pose_(&pose), transforms_(model.nodes.size()), boxes_(model.meshes.size()) {
        node_transforms(model.nodes, pose, transforms_);
        constexpr std::size_t meshes_per_task = 4;
        parallel_ranges(boxes_.size(), meshes_per_task, [&](std::size_t begin, std::size_t end) {
            for (std::size_t mesh = begin; mesh < end; ++mesh) {
                for (const ModelData::Primitive& primitive : model.meshes[mesh].primitives) {
                    boxes_[mesh].push_back(compute_bounds(primitive.geometry));
                }
            }
        });
    }

    void include_node(std::uint32_t index) {
        const ModelData::Node& node = model_->nodes[index];
        for (std::size_t part = 0; node.mesh && part < boxes_.at(*node.mesh).size(); ++part) {
            const MeshData& mesh = model_->meshes[*node.mesh].primitives[part].geometry;
            const std::vector<vec3> morphed = morphed_positions(mesh, weights_of(node));
            const std::span positions(morphed.empty() ? mesh.positions : morphed);
            if (node.skin && mesh.influences > 0) {
                include_skinned(mesh, positions, model_->skins.at(*node.skin));
                continue;
            }
            const Bounds box = morphed.empty() ? boxes_[*node.mesh][part] : box_around(morphed);
            if (node.instances.empty()) {
                include_rigid(positions, box, transforms_[index]);
            }
            for (const Pose& instance : node.instances) {
                include_rigid(positions, box, transforms_[index] * instance.matrix());
            }
        }
    }

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

private:
    [[nodiscard]] std::span<const float> weights_of(const ModelData::Node& node) const {
        if (node.first_weight + node.morph_weights.size() > pose_->weights.size()) {
            throw Error(fmt::format("node \"{}\": the pose lacks its morph weights", node.name));
        }
        return std::span(pose_->weights).subspan(node.first_weight, node.morph_weights.size());
    }

    /// A turned mesh's vertices are visited only if the box around its box could add something. Once that
    /// has taken about a second, the looser box has to do.
    void include_rigid(std::span<const vec3> positions, const Bounds& box, const dmat4& transform) {
        const Bounds loose = box.transformed(transform);
        if (keeps_axes(transform) || visits_ > most_visits) {
            bounds_.include(loose);
        } else if (glm::min(loose.min, bounds_.min) != bounds_.min ||
                   glm::max(loose.max, bounds_.max) != bounds_.max) {
            visits_ += positions.size();
            for (const vec3& position : positions) {
                bounds_.include(dvec3(transform * glm::dvec4(position, 1)));
            }
        }
    }

    void include_skinned(const MeshData& mesh, std::span<const vec3> positions, const ModelData::Skin& skin) {
        std::vector<dmat4> joints(skin.joints.size());
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            joints[joint] = transforms_.at(skin.joints[joint]) * dmat4(skin.inverse_bind_matrices.at(joint));
        }
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            glm::dvec4 sum(0);
            for (std::size_t at = vertex * mesh.influences; at < (vertex + 1) * mesh.influences; ++at) {
                sum +=
                    joints.at(mesh.joints[at]) * glm::dvec4(positions[vertex], 1) * double{mesh.weights[at]};
            }
            // Far from the origin, the rounding in the sum of the weights would be metres.
            bounds_.include(sum.w > 0 ? dvec3(sum) / sum.w : dvec3(sum));
        }
    }

    static constexpr std::uint64_t most_visits = 1U << 28U;

    std::uint64_t visits_ = 0;
    const ModelData* model_;
    const ModelPose* pose_;
    std::vector<dmat4> transforms_;
    std::vector<std::vector<Bounds>> boxes_; ///< by mesh and primitive
    Bounds bounds_;
};

} // namespace

Bounds compute_bounds(const ModelData& model, const ModelPose& pose, std::optional<std::uint32_t> scene) {
    PosedBounds posed(model, pose);
    for (const std::uint32_t node : scene_nodes(model, scene)) {
        posed.include_node(node);
    }
    return posed.bounds();
}

Bounds compute_bounds(const ModelData& model, std::optional<std::uint32_t> scene) {
    return compute_bounds(model, rest_pose(model.nodes), scene);
}

} // namespace tessera
