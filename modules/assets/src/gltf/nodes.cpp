#include "gltf/parts.hpp"
#include "mesh/vertices.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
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
    // Of three unit axes: 1 at right angles, and this at 0.8 degrees off.
    constexpr double least_volume = 0.9999;
    return glm::determinant(axes) > least_volume;
}

ModelData::Node read_node(Document& document, std::uint32_t index) {
    const Json json = document["nodes"].at(index);
    ModelData::Node node{.name = std::string(json["name"].string(""))};
    if (!json["matrix"]) {
        node.position = json["translation"].vector(dvec3(0));
        node.rotation = unit_quaternion(json["rotation"].vector(glm::dvec4(0, 0, 0, 1)));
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

void read_scenes(const Document& document, std::span<const std::uint32_t> places, ModelData& model) {
    std::vector<std::size_t> listed_in(places.size(), no_index);
    for (const Json& json : document["scenes"].items()) {
        ModelData::Scene& scene = model.scenes.emplace_back(std::string(json["name"].string("")));
        for (const Json& root : json["nodes"].items()) {
            const std::uint32_t node = places[root.index_in(document["nodes"])];
            const bool twice = std::exchange(listed_in[node], model.scenes.size()) == model.scenes.size();
            if (twice || model.nodes[node].parent) {
                root.fail(
                    fmt::format("node {} {}", root.whole(), twice ? "is listed twice" : "is not a root"));
            }
            scene.roots.push_back(node);
        }
    }
    if (const Json scene = document["scene"]; scene && !model.scenes.empty()) {
        model.default_scene = scene.index_in(document["scenes"]);
    }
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

std::vector<std::uint32_t> read_nodes(Document& document, ModelData& model) {
    const Json nodes = document["nodes"];
    const std::vector<std::uint32_t> parents = find_parents(nodes);
    const std::vector<std::vector<float>> default_weights = read_default_weights(document);
    // Not recursion, so that depth needs no limit.
    std::vector<std::uint32_t> stack = sequence(parents.size());
    std::erase_if(stack, [&](std::uint32_t node) { return parents[node] != no_index; });
    std::ranges::reverse(stack);

    std::vector<std::uint32_t> places(parents.size());
    std::uint32_t weight_count = 0;
    while (!stack.empty()) {
        const std::uint32_t index = stack.back();
        stack.pop_back();
        const Json children = nodes.at(index)["children"];
        for (std::size_t child = children.size(); child > 0; --child) {
            stack.push_back(children.at(child - 1).index_in(nodes));
        }
        places[index] = static_cast<std::uint32_t>(model.nodes.size());
        ModelData::Node& node = model.nodes.emplace_back(read_node(document, index));
        if (parents[index] != no_index) {
            node.parent = places[parents[index]];
        }
        read_node_contents(document, nodes.at(index), default_weights, node);
        node.first_weight = weight_count;
        weight_count += static_cast<std::uint32_t>(node.morph_weights.size());
    }
    check_range(nodes, model);
    read_scenes(document, places, model);
    return places;
}

} // namespace tessera::gltf
