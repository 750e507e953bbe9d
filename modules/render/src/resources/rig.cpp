#include "resources/rig.hpp"

#include <algorithm>
#include <cstring>

namespace tessera::render {
namespace {

void append_skin(const MeshData& mesh, RigData& rig, std::vector<std::uint32_t>& words) {
    rig.layout.skin = static_cast<std::uint32_t>(words.size());
    rig.layout.influences = mesh.influences;
    for (std::size_t index = 0; index < mesh.joints.size(); ++index) {
        const std::uint16_t joint = mesh.joints[index];
        const auto weight =
            static_cast<std::uint32_t>(std::lround(std::clamp(mesh.weights[index], 0.0F, 1.0F) * 65535));
        words.push_back(joint | weight << 16U);
        if (weight > 0) {
            rig.joint_boxes.resize(std::max<std::size_t>(rig.joint_boxes.size(), joint + 1));
            rig.joint_boxes[joint].include(dvec3(mesh.positions[index / mesh.influences]));
        }
    }
}

void append_morphs(const MeshData& mesh, RigData& rig, std::vector<std::uint32_t>& words) {
    std::uint32_t vectors = 1;
    for (const MorphTarget& target : mesh.morph_targets) {
        vectors = std::max({vectors, target.normals.empty() ? 0 : 2U, target.tangents.empty() ? 0 : 3U});
    }
    rig.layout.morphs = static_cast<std::uint32_t>(words.size());
    rig.layout.morph_words = 3 * vectors;
    for (const MorphTarget& target : mesh.morph_targets) {
        const std::size_t first = words.size();
        words.resize(first + mesh.positions.size() * rig.layout.morph_words);
        std::size_t offset = 0;
        for (const std::vector<vec3>* changes : {&target.positions, &target.normals, &target.tangents}) {
            for (std::size_t vertex = 0; vertex < changes->size(); ++vertex) {
                std::memcpy(&words[first + vertex * rig.layout.morph_words + offset], &(*changes)[vertex],
                            sizeof(vec3));
            }
            offset += 3;
        }
        Bounds& deltas = rig.morph_deltas.emplace_back(dvec3(0), dvec3(0));
        for (const vec3& change : target.positions) {
            deltas.include(dvec3(change));
        }
    }
}

} // namespace

RigData append_rig(const MeshData& mesh, const shader::RigLayout& layout, std::vector<std::uint32_t>& words) {
    RigData rig{.layout = layout, .drawn_words = words.size(), .rest = compute_bounds(mesh)};
    append_skin(mesh, rig, words);
    append_morphs(mesh, rig, words);
    return rig;
}

Bounds RigData::posed_bounds(std::span<const mat4> joints, std::span<const float> weights) const {
    Bounds growth{dvec3(0), dvec3(0)};
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const dvec3 one = morph_deltas[target].min * static_cast<double>(weights[target]);
        const dvec3 other = morph_deltas[target].max * static_cast<double>(weights[target]);
        growth = {growth.min + glm::min(one, other), growth.max + glm::max(one, other)};
    }
    const auto morphed = [&](const Bounds& box) {
        return Bounds{box.min + growth.min, box.max + growth.max};
    };
    if (joints.empty() || joint_boxes.empty()) {
        return morphed(rest);
    }
    Bounds posed;
    for (std::size_t joint = 0; joint < joint_boxes.size(); ++joint) {
        posed.include(morphed(joint_boxes[joint]).transformed(joints[joint]));
    }
    return posed;
}

} // namespace tessera::render
