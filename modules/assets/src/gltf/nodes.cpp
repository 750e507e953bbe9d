#include "gltf/parts.hpp"
#include "mesh/vertices.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace tessera::gltf {
namespace {

/// Replaces the axes that a zero scale left with no direction, so that the three make a rotation.
void complete_axes(glm::dmat3& axes, const dvec3& scale) {
    const int first = scale.x >= std::max(scale.y, scale.z) ? 0 : 1 + int{scale.z > scale.y};
    const int second = (first + 1) % 3;
    const int third = (first + 2) % 3;
    if (scale[first] == 0) {
        axes = glm::dmat3(1);
    } else if (scale[second] == 0 && scale[third] == 0) {
        const dvec3 other = std::abs(axes[first].x) < 0.9 ? dvec3(1, 0, 0) : dvec3(0, 1, 0);
        axes[second] = glm::normalize(glm::cross(other, axes[first]));
        axes[third] = glm::cross(axes[first], axes[second]);
    } else if (scale[second] == 0) {
        axes[second] = glm::cross(axes[third], axes[first]);
    } else if (scale[third] == 0) {
        axes[third] = glm::cross(axes[first], axes[second]);
    }
}

/// Returns false if the matrix shears, which glTF forbids and a node cannot express.
bool decompose(const Json& matrix, ModelData::Node& node) {
    matrix.expect_size(16);
    const auto column = [&](std::size_t index) {
        return dvec3(matrix.at(index * 4).number(), matrix.at((index * 4) + 1).number(),
                     matrix.at((index * 4) + 2).number());
    };
    glm::dmat3 axes(column(0), column(1), column(2));
    dvec3 scale;
    for (int axis = 0; axis < 3; ++axis) {
        scale[axis] = glm::length(axes[axis]);
        axes[axis] /= scale[axis] > 0 ? scale[axis] : 1;
    }
    complete_axes(axes, scale);
    if (glm::determinant(axes) < 0) {
        scale.x = -scale.x;
        axes[0] = -axes[0];
    }
    node.position = column(3);
    node.rotation = glm::normalize(glm::quat_cast(axes));
    node.scale = scale;
    constexpr double least_volume =
        0.9999; // of three unit axes: 1 at right angles, and this at 0.8 degrees off
    return glm::determinant(axes) > least_volume;
}

ModelData::Node read_node(Document& document, std::uint32_t index) {
    const Json json = document["nodes"].at(index);
    ModelData::Node node{.name = std::string(json["name"].string(""))};
    if (const Json mesh = json["mesh"]) {
        node.mesh = mesh.index_in(document["meshes"]);
    }
    if (!json["matrix"]) {
        const glm::dvec4 rotation = json["rotation"].vector(glm::dvec4(0, 0, 0, 1));
        node.position = json["translation"].vector(dvec3(0));
        node.rotation = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
        node.scale = json["scale"].vector(vec3(1));
    } else if (!decompose(json["matrix"], node)) {
        document.warn(
            fmt::format("nodes[{}].matrix shears, which glTF does not allow; the shear is left out", index));
    }
    return node;
}

/// Each node's parent, or no_index. Throws unless the nodes form trees.
std::vector<std::uint32_t> find_parents(const Json& nodes) {
    std::vector<std::uint32_t> parents(nodes.size(), no_index);
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) {
        for (const Json& child : nodes.at(parent)["children"].items()) {
            if (std::exchange(parents[child.index_in(nodes)], parent) != no_index) {
                child.fail(fmt::format("node {} already has a parent", child.whole()));
            }
        }
    }
    std::vector<std::uint32_t> reached_from(parents.size(), no_index);
    for (std::uint32_t start = 0; start < parents.size(); ++start) {
        std::uint32_t node = start;
        for (; node != no_index && reached_from[node] == no_index; node = parents[node]) {
            reached_from[node] = start;
        }
        if (node != no_index && reached_from[node] == start) {
            nodes.at(node).fail("is its own ancestor; nodes must not form a cycle");
        }
    }
    return parents;
}

std::vector<std::uint32_t> find_roots(const Document& document) {
    const std::vector<std::uint32_t> parents = find_parents(document["nodes"]);
    const Json scenes = document["scenes"];
    std::vector<std::uint32_t> roots;
    if (scenes.size() == 0) {
        std::ranges::copy_if(sequence(parents.size()), std::back_inserter(roots),
                             [&](std::uint32_t node) { return parents[node] == no_index; });
        return roots;
    }
    const Json scene = document["scene"] ? document["scene"].item_of(scenes) : scenes.at(0);
    std::vector<bool> listed(parents.size());
    for (const Json& root : scene["nodes"].items()) {
        const std::uint32_t node = root.index_in(document["nodes"]);
        if (parents[node] != no_index || listed[node]) {
            root.fail(fmt::format("node {} {}", node, listed[node] ? "is listed twice" : "is not a root"));
        }
        listed[node] = true;
        roots.push_back(node);
    }
    return roots;
}

/// Transforms that each fit a float can still multiply to one that does not.
void check_range(const Json& nodes, const ModelData& model) {
    for (const dmat4& transform : node_transforms(model.nodes)) {
        for (int column = 0; column < 4; ++column) {
            if (!std::isfinite(glm::length(transform[column])) ||
                glm::length(transform[column]) > std::numeric_limits<float>::max()) {
                nodes.fail("their transforms multiply to values that are too large");
            }
        }
    }
}

} // namespace

void read_nodes(Document& document, ModelData& model) {
    struct Visit {
        std::uint32_t node;
        std::optional<std::uint32_t> parent;
    };
    const Json nodes = document["nodes"];
    const std::vector<std::uint32_t> roots = find_roots(document);
    std::vector<Visit> stack; // not recursion, so that depth needs no limit
    for (const std::uint32_t root : std::views::reverse(roots)) {
        stack.push_back({root});
    }
    while (!stack.empty()) {
        const Visit visit = stack.back();
        stack.pop_back();
        const Json children = nodes.at(visit.node)["children"];
        for (std::size_t child = children.size(); child > 0; --child) {
            stack.push_back(
                {children.at(child - 1).index_in(nodes), static_cast<std::uint32_t>(model.nodes.size())});
        }
        model.nodes.push_back(read_node(document, visit.node));
        model.nodes.back().parent = visit.parent;
    }
    check_range(nodes, model);
    if (document["skins"].size() > 0) {
        document.warn("skins are ignored; meshes keep their base shape");
    }
}

} // namespace tessera::gltf
