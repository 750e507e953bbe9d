#include "voxels/vox_reader.hpp"

#include <fmt/format.h>

namespace tessera::vox {
namespace {

constexpr int max_depth = 256;
/// Nodes may be shared, so a small file could otherwise place any number of models.
constexpr std::size_t max_visits = 1'000'000;
constexpr int max_translation = 1 << 20;

constexpr dmat4 z_up_to_y_up{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};

dmat4 read_transform(const Dictionary& frame) {
    constexpr unsigned unrotated = 4;
    const unsigned bits = frame.number("_r", unrotated);
    const std::array columns{bits & 3U, bits >> 2U & 3U, 3 - (bits & 3U) - (bits >> 2U & 3U)};
    if (columns[0] == columns[1] || columns[0] == 3 || columns[1] == 3) {
        throw Error(fmt::format("{} is not a rotation", bits));
    }
    dmat4 transform(0);
    transform[3][3] = 1;
    std::string_view translation = frame.text("_t");
    for (int row = 0; row < 3; ++row) {
        transform[static_cast<int>(columns[row])][row] = (bits >> (4 + row) & 1U) != 0 ? -1 : 1;
        transform[3][row] = Dictionary::take_number(translation, 0);
        if (std::abs(transform[3][row]) > max_translation) {
            throw Error(fmt::format("a node is moved by more than {} voxels", max_translation));
        }
    }
    return transform;
}

} // namespace

struct SceneGraph::Walk {
    std::span<const VoxData::Model> models;
    std::vector<VoxData::Placement> placements;
    std::size_t visits = 0;
};

void SceneGraph::read(std::string_view id, Reader chunk) {
    if (id != "nTRN" && id != "nGRP" && id != "nSHP" && id != "LAYR") {
        return;
    }
    const std::uint32_t number = chunk.read();
    const Dictionary attributes = chunk.dictionary();
    if (id == "LAYR") {
        hidden_layers_[number] = attributes.hidden();
        return;
    }
    Node& node = nodes_[number] = {attributes.text("_name"), attributes.hidden()};
    if (id == "nTRN") {
        node.children.push_back(chunk.read());
        chunk.read(); // reserved
        node.layer = chunk.read();
        node.transform = chunk.read() > 0 ? read_transform(chunk.dictionary()) : dmat4(1);
    } else if (id == "nGRP") {
        for (std::uint32_t left = chunk.read(); left > 0; --left) {
            node.children.push_back(chunk.read());
        }
    } else if (chunk.read() > 0) {
        node.model = chunk.read();
    }
}

void SceneGraph::visit(std::uint32_t id, const Node& above, int depth, Walk& walk) const {
    if (depth > max_depth || ++walk.visits > max_visits) {
        throw Error(fmt::format("the scene graph has a cycle, or more than {} levels or {} nodes", max_depth,
                                max_visits));
    }
    const auto found = nodes_.find(id);
    if (found == nodes_.end() || (found->second.model && *found->second.model >= walk.models.size())) {
        throw Error(fmt::format("node {} of the scene graph is missing, or its model is", id));
    }
    const Node& node = found->second;
    if (const auto layer = hidden_layers_.find(node.layer);
        node.hidden || (layer != hidden_layers_.end() && layer->second)) {
        return;
    }
    const Node here{.name = node.name.empty() ? above.name : node.name,
                    .transform = above.transform * node.transform};
    if (node.model) {
        const ivec3 pivot = walk.models[*node.model].size / 2;
        walk.placements.push_back(
            {std::string(here.name.substr(0, 256)), *node.model, here.transform * compose(-pivot)});
    }
    for (const std::uint32_t child : node.children) {
        visit(child, here, depth + 1, walk);
    }
}

std::vector<VoxData::Placement> SceneGraph::place(std::span<const VoxData::Model> models) const {
    Walk walk{models};
    if (!nodes_.empty()) {
        visit(0, {.transform = z_up_to_y_up}, 0, walk);
    } else if (!models.empty()) { // older files have one model, or the frames of an animation
        const ivec3 pivot = models.front().size / 2;
        walk.placements.push_back({{}, 0, z_up_to_y_up * compose({-pivot.x, -pivot.y, 0})});
    }
    return std::move(walk.placements);
}

} // namespace tessera::vox
