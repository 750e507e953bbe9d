#pragma once

#include "tessera/render/queue.hpp"

namespace tessera {

struct QueueStats {
    std::uint64_t batches = 0;  ///< runs of commands that were merged
    std::uint64_t draws = 0;    ///< draw calls, dispatches, callbacks and 3D pictures
    std::uint64_t vertices = 0; ///< four for a quad, and three for a triangle
    std::uint64_t batch_bytes_uploaded = 0;
};

/// Draws render queues, together with a 3D frame if there is one. The renderer must outlive it.
class Compositor {
public:
    explicit Compositor(Renderer& renderer);
    ~Compositor();
    Compositor(const Compositor&) = delete;
    Compositor& operator=(const Compositor&) = delete;

    /// Compiles it at once. Errors name the file and the line.
    [[nodiscard]] Ref<DrawShader> create_shader(const DrawShaderDesc& desc);

    /// Like the renderer's functions of the same names. Targets must be rgba8.
    [[nodiscard]] Image render(const RenderQueue& queue, uvec2 size, Frame scene = {});
    void draw(Target& target, const RenderQueue& queue, const Frame& scene = {});
    void submit(Target& target, const RenderQueue& queue, const Frame& scene = {});

    /// Of the last frame.
    [[nodiscard]] const QueueStats& stats() const;

    /// `hardware` sends 2D quads and triangles to the rasteriser, which is slower and gives the same picture.
    RasterMode raster = RasterMode::automatic;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
