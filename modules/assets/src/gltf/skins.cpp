#include "gltf/accessor.hpp"
#include "gltf/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::gltf {

void read_skins(const Document& document, std::span<const std::uint32_t> node_places, ModelData& model) {
    for (const Json& json : document["skins"].items()) {
        ModelData::Skin& skin = model.skins.emplace_back(std::string(json["name"].string("")));
        for (const Json& joint : json["joints"].items()) {
            skin.joints.push_back(node_places[joint.index_in(document["nodes"])]);
        }
        if (const Json index = json["inverseBindMatrices"]) {
            const Accessor matrices(document, index);
            if (matrices.count() < skin.joints.size()) {
                index.fail(
                    fmt::format("has {} matrices for {} joints", matrices.count(), skin.joints.size()));
            }
            skin.inverse_bind_matrices = matrices.matrices();
        }
        skin.inverse_bind_matrices.resize(skin.joints.size(), mat4(1));
    }
}

void check_joints(const Document& document, const ModelData& model) {
    std::vector<std::size_t> joints_needed(model.meshes.size());
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        for (const ModelData::Primitive& primitive : model.meshes[mesh].primitives) {
            for (const std::uint16_t joint : primitive.geometry.joints) {
                joints_needed[mesh] = std::max(joints_needed[mesh], std::size_t{joint} + 1);
            }
        }
    }
    for (const ModelData::Node& node : model.nodes) {
        if (node.skin && joints_needed[*node.mesh] > model.skins[*node.skin].joints.size()) {
            document["skins"]
                .at(*node.skin)
                .fail(fmt::format("has {} joints, but meshes[{}] uses joint {}",
                                  model.skins[*node.skin].joints.size(), *node.mesh,
                                  joints_needed[*node.mesh] - 1));
        }
    }
}

} // namespace tessera::gltf
