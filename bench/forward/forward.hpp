#pragma once

#include "tessera/render/renderer.hpp"

namespace tessera::bench {

/// The baseline for large scenes: one instanced, indexed draw with a depth test and back-face culling, shaded
/// by the engine's own lighting code. It is the best that an ordinary engine does with these triangles.
class ForwardBaseline {
public:
    /// Takes the environment and the first light, which must be a sun, from `lighting`.
    ForwardBaseline(Renderer& renderer, const MeshData& mesh, std::span<const dvec3> positions,
                    PbrDesc material, const Lighting& lighting, const Viewpoint& viewpoint, uvec2 size);

    /// Waits for the GPU.
    void draw();
    [[nodiscard]] Image read();

private:
    graph::Graph graph_;
    gpu::Pipeline pipeline_;
    gpu::Image color_;
    gpu::Buffer positions_;
    gpu::Buffer normals_;
    gpu::Buffer indices_;
    gpu::Buffer offsets_;
    gpu::Buffer view_;
    gpu::Buffer sun_;
    gpu::Buffer inputs_;
    PbrDesc material_;
};

} // namespace tessera::bench
