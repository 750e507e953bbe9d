#include "gltf/accessor.hpp"
#include "gltf/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::gltf {
namespace {

/// Overwrites as many of `weights` as the list has.
void read_weights(const Json& list, std::span<float> weights) {
    for (std::size_t index = 0; index < std::min(list.size(), weights.size()); ++index) {
        weights[index] = list.at(index).real(0);
    }
}

std::vector<Pose> read_instances(const Document& document, const Json& attributes) {
    std::vector<Pose> instances;
    const auto read = [&]<typename Vector>(std::string_view name, std::vector<Vector>& values) {
        const Json index = attributes[name];
        if (!index) {
            return;
        }
        const Accessor accessor(document, index);
        if (accessor.count() == 0 || (!instances.empty() && accessor.count() != instances.size())) {
            index.fail(
                fmt::format("has {} elements; all attributes of instances need the same number, above 0",
                            accessor.count()));
        }
        instances.resize(accessor.count());
        values = accessor.vectors<Vector>();
    };
    std::vector<vec3> positions;
    std::vector<vec4> rotations;
    std::vector<vec3> scales;
    read("TRANSLATION", positions);
    read("ROTATION", rotations);
    read("SCALE", scales);
    for (std::size_t index = 0; index < instances.size(); ++index) {
        instances[index] = {positions.empty() ? vec3(0) : positions[index],
                            unit_quaternion(rotations.empty() ? vec4(0) : rotations[index]),
                            scales.empty() ? vec3(1) : scales[index]};
    }
    return instances;
}

} // namespace

std::vector<std::vector<float>> read_default_weights(const Document& document) {
    std::vector<std::vector<float>> meshes;
    for (const Json& mesh : document["meshes"].items()) {
        std::vector<float>& weights = meshes.emplace_back();
        for (const Json& primitive : mesh["primitives"].items()) {
            const Json targets = primitive["targets"];
            if (weights.empty()) {
                weights.resize(targets.size());
            } else if (targets.size() > 0) {
                targets.expect_size(weights.size());
            }
        }
        read_weights(mesh["weights"], weights);
    }
    return meshes;
}

void read_node_contents(const Document& document, const Json& json,
                        std::span<const std::vector<float>> default_weights, ModelData::Node& node) {
    if (const Json camera = json["camera"]) {
        node.camera = camera.index_in(document["cameras"]);
    }
    if (const Json light = json["extensions"]["KHR_lights_punctual"]["light"]) {
        node.light = light.index_in(document["extensions"]["KHR_lights_punctual"]["lights"]);
    }
    if (!json["mesh"]) {
        return;
    }
    node.mesh = json["mesh"].index_in(document["meshes"]);
    if (const Json skin = json["skin"]) {
        node.skin = skin.index_in(document["skins"]);
    }
    node.morph_weights = default_weights[*node.mesh];
    read_weights(json["weights"], node.morph_weights);
    node.instances = read_instances(document, json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]);
}

} // namespace tessera::gltf
