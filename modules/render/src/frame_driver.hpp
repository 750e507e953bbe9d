#pragma once

#include "target.hpp"
#include "tessera/gpu/download.hpp"

#include <deque>

namespace tessera::render {

/// Builds and submits the graphs of frames, and sees to it that the GPU's lists are long enough for them.
class FrameDriver {
public:
    using LiveBins = std::vector<std::pair<std::uint32_t, Bin>>;
    using Build = std::function<void(const SceneBuffers&, const LiveBins&)>;

    explicit FrameDriver(const RendererDesc& desc);

    /// Submits all samples of a frame. If it waits, it redoes a frame that did not fit.
    void draw(Target::Impl& target, const Frame& frame, std::uint32_t default_samples, bool wait,
              FrameStats* stats = nullptr);
    /// As Renderer's, and defined in refinement.cpp.
    Refinement refine(Target::Impl& target, const Frame& frame, const RefineOptions& options);
    bool confirm(Target::Impl& target);
    /// As Renderer's, and defined in capture.cpp.
    [[nodiscard]] std::vector<Capture> capture(const Frame& frame, const CaptureDesc& desc,
                                               FrameStats* stats);

    /// Flushes the scene, has `build` add the passes, and submits them.
    graph::Submission submit_graph(const Frame& frame, FrameStats* stats, bool timed, const Build& build);
    [[nodiscard]] PassContext make_context(const SceneBuffers& scene, const LiveBins& bins,
                                           const RenderSettings& settings);

    std::shared_ptr<Store> store;
    Resources resources;
    graph::Graph graph;
    Capacities capacities;

private:
    void check(const Target::Impl& target, const RenderSettings& settings) const;
    static void check(const RenderSettings& settings);
    /// Submits one sample of every view.
    void submit_sample(Target::Impl& target, const Frame& frame, std::uint32_t sample,
                       std::uint32_t sample_count, FrameStats* stats);
    /// Looks at the counters of finished frames, or of all. Returns whether everything in them had fitted.
    bool settle(bool wait);
    /// The same before a new frame, when it is too late to redo them, so it warns.
    bool settle_earlier(bool wait);
    /// Has each sample submitted once. If waiting, returns whether they fitted, and gives up at once if not.
    bool attempt(std::uint32_t sample_count, bool wait, const std::function<void(std::uint32_t)>& submit);
    /// Draws a stack of views until it fits, and starts its way to the host.
    [[nodiscard]] gpu::Download capture_stack(const Frame& frame, std::span<const View> views,
                                              const CaptureDesc& desc, FrameStats* stats);
    /// Submits the next step of a refinement, unless a shader misses the deadline.
    bool submit_step(Target::Impl& target, const Frame& frame, const RefineOptions& options);
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> load_of(const Frame& frame) const;
    /// For frames that are not waited for, and so cannot be redone: room for the camera to turn from the sky
    /// to a sea or a forest.
    void leave_headroom(const Target::Impl& target);
    /// Whether the frame is so much larger than the last that fitted that it may not.
    [[nodiscard]] bool has_grown(const Target::Impl& target, const Frame& frame) const;

    std::deque<CounterReport> unsettled_;
    gpu::Downloader downloader_;
    ViewHistory capture_history_;
};

/// Adds a submission's pass times to the totals of the same names.
void add_times(std::vector<graph::PassTime>& totals, const graph::Submission& submission);

} // namespace tessera::render
