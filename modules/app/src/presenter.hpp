#pragma once

#include "tessera/assets/image.hpp"
#include "tessera/gpu/swapchain.hpp"
#include "tessera/graph/graph.hpp"

#include "ui.h"

#include <map>

struct ImDrawData;
struct ImTextureData;

namespace tessera::app {

/// Where the scene's picture lies in the window, in pixels.
struct Area {
    uvec2 offset{0};
    uvec2 size{1};
};

/// Lays the scene's picture over a backdrop and the interface over that, blending in display space.
class Presenter {
public:
    explicit Presenter(const gpu::Device& device) : graph_(device) {}

    /// Takes a frame's interface. Returns whether it, or the picture's place, differs from the last.
    bool update(const ImDrawData& interface, const Area& area);
    /// Returns whether the window now shows the frame. `picture` may be empty.
    bool present(gpu::Swapchain& swapchain, const gpu::Image& picture);
    [[nodiscard]] Image read(uvec2 size, const gpu::Image& picture);

private:
    struct Batch {
        std::uint32_t vertex_count = 0;
        vec4 clip{0};              ///< left, top, right, bottom
        std::uint64_t texture = 0; ///< in `textures_`

        bool operator==(const Batch&) const = default;
    };

    void update_texture(ImTextureData& texture);
    void add_draw_pass(graph::ImageId target, const gpu::Image& picture);
    [[nodiscard]] const gpu::Pipeline& pipeline_for(VkFormat format);

    graph::Graph graph_;
    std::map<VkFormat, gpu::Pipeline> pipelines_;
    std::map<std::uint64_t, gpu::Image> textures_; ///< by ImTextureID; the first batch's is the picture
    std::vector<Vertex> vertices_;                 ///< of each batch in turn, three to a triangle
    std::vector<Batch> batches_;
};

} // namespace tessera::app
