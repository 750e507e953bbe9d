#include "clusters/probes.hpp"

#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

constexpr std::size_t most_morph_probes = 4;
constexpr std::size_t skin_probes = 2;
constexpr float joint_turn = glm::radians(30.0F);

/// Targets beyond the fourth join earlier ones. Opposites usually follow each other, so they seldom cancel.
void add_morph_probes(const MeshData& mesh, Probes& probes) {
    std::size_t count = 0;
    for (const MorphTarget& target : mesh.morph_targets) {
        if (target.positions.empty()) {
            continue;
        }
        if (count < most_morph_probes) {
            probes.push_back(target.positions);
        } else {
            std::vector<vec3>& sum = probes[count % most_morph_probes];
            std::ranges::transform(sum, target.positions, sum.begin(), std::plus());
        }
        ++count;
    }
}

/// A mesh does not know its skeleton, so the middle of what each joint moves stands for the joint.
std::vector<vec3> find_pivots(const MeshData& mesh) {
    std::vector<glm::dvec4> sums(std::ranges::max(mesh.joints) + 1, glm::dvec4(0));
    for (std::size_t at = 0; at < mesh.joints.size(); ++at) {
        sums[mesh.joints[at]] +=
            glm::dvec4(mesh.positions[at / mesh.influences], 1) * double{mesh.weights[at]};
    }
    std::vector<vec3> pivots(sums.size());
    std::ranges::transform(sums, pivots.begin(),
                           [](const glm::dvec4& sum) { return sum.w > 0 ? vec3(sum / sum.w) : vec3(0); });
    return pivots;
}

/// Directions that follow each other are far apart: the steps are those of the R2 sequence (Roberts, 2018).
vec3 scattered_direction(std::size_t index) {
    const glm::dvec2 place =
        glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * static_cast<double>(index + 1));
    const double height = (2 * place.y) - 1;
    const double angle = glm::radians(360 * place.x);
    return {glm::dvec2(std::cos(angle), std::sin(angle)) * std::sqrt(1 - (height * height)), height};
}

void add_skin_probes(const MeshData& mesh, Probes& probes) {
    const std::vector<vec3> pivots = find_pivots(mesh);
    for (std::size_t probe = 0; probe < skin_probes; ++probe) {
        std::vector<mat3> turns(pivots.size());
        for (std::size_t joint = 0; joint < turns.size(); ++joint) {
            turns[joint] = glm::mat3_cast(
                glm::angleAxis(joint_turn, scattered_direction((probe * turns.size()) + joint)));
        }
        std::vector<vec3>& moves = probes.emplace_back(mesh.positions.size(), vec3(0));
        for (std::size_t at = 0; at < mesh.joints.size(); ++at) {
            const vec3 arm = mesh.positions[at / mesh.influences] - pivots[mesh.joints[at]];
            moves[at / mesh.influences] += (turns[mesh.joints[at]] * arm - arm) * mesh.weights[at];
        }
    }
}

} // namespace

Probes make_probes(const MeshData& mesh) {
    Probes probes;
    add_morph_probes(mesh, probes);
    if (!mesh.joints.empty()) {
        add_skin_probes(mesh, probes);
    }
    return probes;
}

} // namespace tessera
