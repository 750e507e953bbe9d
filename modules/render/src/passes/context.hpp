#pragma once

#include "passes/counters.hpp"
#include "resources/store.hpp"
#include "tessera/render/frame.hpp"

namespace tessera::render {

/// The scene's buffers in the frame being built.
struct SceneBuffers {
    graph::BufferId retained;
    graph::BufferId packet;
    graph::BufferId geometries;
    graph::BufferId words;
    graph::BufferId materials;
    std::uint32_t retained_count = 0;
    std::uint32_t instance_count = 0;
    Shown shown;
    Bounds bounds;
    /// Equal from frame to frame only if nothing in the scene changed; 0 if that cannot be known.
    std::uint64_t version = 0;

    [[nodiscard]] shader::Scene addresses(const graph::Recorder& pass) const {
        return {pass.address(retained), pass.address(packet),    pass.address(geometries),
                pass.address(words),    pass.address(materials), retained_count,
                instance_count};
    }
};

/// What all the passes of one view, or stack of views, work with.
struct PassContext {
    graph::Graph& graph;
    Store& store;
    const SceneBuffers& scene;
    const RenderSettings& settings;
    const Capacities& capacities;
    std::span<const std::pair<std::uint32_t, Bin>> bins;
    Counters counters;
    bool statistics = false;

    /// A pass whose shaders read the scene.
    [[nodiscard]] graph::Pass add_scene_pass(std::string_view name,
                                             graph::Shaders shaders = graph::Shaders::compute) const {
        return graph.add_pass(name, shaders)
            .reads(scene.retained, scene.packet, scene.geometries, scene.words, scene.materials);
    }

    [[nodiscard]] bool has_bin(AlphaMode mode) const {
        return std::ranges::any_of(bins, [&](const auto& bin) { return bin.second.alpha_mode == mode; });
    }
};

/// Views on the GPU, with their copies on the CPU. Cameras that share their passes form a stack: they are of
/// one size, and lie one below the other in every buffer and image.
struct Views {
    graph::BufferId buffer;
    std::vector<shader::View> records;

    [[nodiscard]] static Views stack(graph::Graph& graph, std::vector<shader::View> cameras) {
        for (std::uint32_t index = 0; index < cameras.size(); ++index) {
            cameras[index].first_row = index * cameras[index].size.y;
            cameras[index].first_texel = cameras[index].first_row * cameras[index].size.x;
        }
        return {graph.upload("views", cameras), std::move(cameras)};
    }

    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(records.size()); }
    [[nodiscard]] uvec2 size() const { return records.front().size; }
    // These three cover the whole stack.
    [[nodiscard]] uvec2 image_size() const { return size() * uvec2(1, count()); }
    [[nodiscard]] std::uint64_t pixel_count() const { return std::uint64_t{size().x} * image_size().y; }
    [[nodiscard]] uvec3 tiles() const { return {divide_up(size(), uvec2(shader::tile_side)), count()}; }
};

} // namespace tessera::render
