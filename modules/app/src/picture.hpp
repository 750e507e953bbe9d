#pragma once

#include "tessera/draw2d/canvas.hpp"
#include "tessera/render/compositor.hpp"
#include "tessera/scene/scene.hpp"

namespace tessera::app {

/// The scene's picture, drawn a step at a time without holding the loop up.
///
/// A CPU device has one queue, on which a frame may take seconds and a new shader is compiled at its first
/// use. The window therefore has a second device, `screen`, to which finished pictures are copied.
class Picture {
public:
    Picture(Renderer& renderer, Scene& scene, const gpu::Device& screen);

    /// Made when it is first asked for, with `size`.
    [[nodiscard]] Canvas& canvas(uvec2 size);
    void begin_canvas(uvec2 size);

    void restart() { stale_ = true; }
    /// Takes the next step, or waits for the last, until the deadline. Returns whether image() changed.
    bool advance(uvec2 size, double seconds, const RefineOptions& options);

    /// On the screen's device. Empty until the first is drawn.
    [[nodiscard]] const gpu::Image& image() const { return shown_; }
    [[nodiscard]] bool is_finished() const { return finished_ && !stale_; }
    [[nodiscard]] bool is_busy() const;
    [[nodiscard]] const std::vector<graph::PassTime>& pass_times() const { return pass_times_; }

private:
    [[nodiscard]] bool submit_step(uvec2 size, const RefineOptions& options);
    void submit_with_canvas(float time_step);
    /// Waits for the renderer, and copies the step to the screen if it has finished.
    [[nodiscard]] bool collect(const RefineOptions& options);

    Renderer& renderer_;
    Scene& scene_;
    bool copies_;
    graph::Graph downloads_;
    graph::Graph uploads_;
    std::optional<Canvas> canvas_;
    std::optional<Compositor> compositor_;
    std::optional<Target> target_;
    graph::Readback pending_;
    gpu::Image shown_;
    std::vector<graph::PassTime> pass_times_;
    double undrawn_seconds_ = 0;
    bool stale_ = true;
    bool finished_ = false;
};

} // namespace tessera::app
