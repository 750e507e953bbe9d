#pragma once

#include "tessera/render/capture.hpp"
#include "tessera/render/frame.hpp"

#include <chrono>

namespace tessera {

struct RendererDesc {
    gpu::DeviceDesc device;
    float anisotropy = 16; ///< the most taps that filtering a slanted texture may take
};

struct TargetDesc {
    uvec2 size{1024};
    /// rgba8 is tone-mapped sRGB with straight alpha; rgba32f is linear, premultiplied and not tone-mapped.
    PixelFormat format = PixelFormat::rgba8;
};

/// An image to draw into, and what carries over from one of its frames to the next.
class Target {
public:
    Target(const Resources& resources, const TargetDesc& desc);
    /// Each frame then also replaces the texture's pixels.
    Target(const Resources& resources, Ref<Texture> texture);
    Target(Target&&) noexcept;
    Target& operator=(Target&&) noexcept;
    ~Target();

    [[nodiscard]] const TargetDesc& desc() const;
    [[nodiscard]] const gpu::Image& gpu_image() const;
    /// For a cut to another shot, which temporal anti-aliasing must not blend across.
    void forget_history();
    /// Makes the next Renderer::refine() start a new picture.
    void restart_refinement();

    struct Impl;
    [[nodiscard]] Impl& impl() const { return *impl_; }

private:
    std::unique_ptr<Impl> impl_;
};

struct FrameStats {
    /// Triangles drawn for the cameras in one sample: those that survived culling, face the right way, and
    /// have a pixel centre in their bounding box.
    std::uint64_t triangles_compute = 0;
    std::uint64_t triangles_hardware = 0;
    std::vector<graph::PassTime> passes; ///< those of one name added up
};

struct RefineOptions {
    /// With one, new shaders compile on another thread, and are waited for only until then.
    std::optional<std::chrono::steady_clock::time_point> deadline;
    bool timed = false; ///< for Renderer::pass_times()
};

enum class Refinement : std::uint8_t {
    compiling, ///< nothing was drawn, as a shader is not ready
    drawing,   ///< a step was submitted
    finished   ///< nothing was drawn, as the picture is complete
};

struct Pick {
    std::uint32_t id = 0;
    dvec3 position{0};
};

/// Draws frames. It belongs to one thread at a time, with all that was created from it.
class Renderer {
public:
    explicit Renderer(const RendererDesc& desc = {});
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    [[nodiscard]] const gpu::Device& device() const;
    [[nodiscard]] Resources& resources();

    /// A finished still, which shares no history with any other.
    [[nodiscard]] Image render(const Frame& frame, const TargetDesc& desc = {});
    /// A still of each of the frame's views, whatever its viewport, and the data asked for. Views are drawn
    /// many at a time. It returns once they are drawn, while the last are still being read back, and the
    /// scene may then change. With `stats`, the passes are timed.
    [[nodiscard]] std::vector<Capture> capture(const Frame& frame, const CaptureDesc& desc,
                                               FrameStats* stats = nullptr);

    /// Draws the target's next frame and waits for it. A frame that outgrows a list on the GPU is redone.
    void draw(Target& target, const Frame& frame);
    /// The same, but normally without waiting, so that two frames overlap. It does wait after the scene has
    /// grown. Lists keep half as much again to spare; a frame that still outgrows one is reported to the log.
    void submit(Target& target, const Frame& frame);
    /// Submits one more step of a picture: first a quick one with a single sample, then the samples of a
    /// still, one to a call, until the target holds what render() gives. Restart it when the frame changes.
    /// On a CPU it never waits for the step; on a GPU it does when submit() would.
    Refinement refine(Target& target, const Frame& frame, const RefineOptions& options = {});
    /// Waits for the last step. If that outgrew a list it returns false, and the refinement starts again.
    [[nodiscard]] bool confirm(Target& target);
    /// Waits for the last step, and gives its times if it was timed.
    [[nodiscard]] static std::vector<graph::PassTime> pass_times(const Target& target);
    /// Draws with timers and counters on, which slows the frame a little.
    [[nodiscard]] FrameStats measure(Target& target, const Frame& frame);
    /// The target's last frame.
    [[nodiscard]] Image read(const Target& target);

    /// The nearest surface at a pixel of a picture of `size`, in the topmost view there.
    [[nodiscard]] std::optional<Pick> pick(const Frame& frame, uvec2 size, uvec2 pixel);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
