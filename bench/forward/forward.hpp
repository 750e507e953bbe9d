#pragma once

#include "forward/forward.h"
#include "harness.hpp"

#include <map>

namespace tessera::bench {

struct ForwardDraw {
    const MaterialInstance* material = nullptr;
    VkDrawIndexedIndirectCommand range{};
    std::uint32_t options = 0;
    shader::ForwardMesh mesh{};
    /// A view leaves the draw out if this sphere lies outside it.
    vec4 bounds{0, 0, 0, std::numeric_limits<float>::infinity()};
};

struct ForwardScene {
    Lighting lighting;
    gpu::Buffer indices;
    std::vector<gpu::Buffer> buffers; ///< all that the draws point into
    std::vector<ForwardDraw> draws;   ///< blended ones last, from the back
};

/// The baseline: indexed, instanced draws with a depth test and back-face culling, straight into the finished
/// picture. It uses the engine's own materials, light grid and lighting code, and has no LOD or shadows.
class Forward {
public:
    /// Colour, depth and ids, each with the views one below the other.
    using Stack = std::array<graph::Readback, 3>;

    explicit Forward(Bench& owner) : bench(owner), graph(owner.renderer.device()) {}

    /// Is empty if the items are.
    template <typename Item>
    [[nodiscard]] gpu::Buffer upload(const std::vector<Item>& items) {
        return upload_bytes(std::as_bytes(std::span(items)));
    }

    /// These draw a picture the size of the bench's target. The second waits for it.
    gpu::Ticket submit(const ForwardScene& scene, const Viewpoint& viewpoint);
    void draw(const ForwardScene& scene, const Viewpoint& viewpoint);
    [[nodiscard]] Image read();
    /// Adds the passes to `graph`.
    [[nodiscard]] Stack add_capture(const ForwardScene& scene, std::span<const Viewpoint> viewpoints,
                                    uvec2 size);

    /// Times `frame(n)`, which calls draw(), and prints the result; or only saves the first picture, if the
    /// options ask for that.
    void report(const std::string& variant, const FrameFunction& frame);

    Bench& bench;
    graph::Graph graph;

private:
    [[nodiscard]] gpu::Buffer upload_bytes(std::span<const std::byte> bytes);
    void add_pass(const ForwardScene& scene, std::span<const Viewpoint> viewpoints, uvec2 size,
                  const std::vector<graph::ImageId>& colors);
    [[nodiscard]] const gpu::Pipeline& pipeline_for(const ForwardDraw& draw, std::uint32_t options,
                                                    const std::vector<VkFormat>& formats);

    gpu::Image picture_;
    /// By the material's bin, its sides and the options. All of them draw into the same formats.
    std::map<std::tuple<std::uint32_t, bool, std::uint32_t>, gpu::Pipeline> pipelines_;
};

/// Reports one of Tessera's results that has more in its picture than the baseline draws.
void report_beyond_forward(const std::string& variant, Result result, const std::string& note = {});

} // namespace tessera::bench
