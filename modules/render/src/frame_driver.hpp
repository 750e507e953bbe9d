#pragma once

#include "target.hpp"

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
    /// Submits one sample of every view.
    void submit_sample(Target::Impl& target, const Frame& frame, std::uint32_t sample,
                       std::uint32_t sample_count, FrameStats* stats);
    /// Looks at the counters of finished frames, or of all. Returns whether everything in them had fitted.
    bool settle(bool wait);
    /// Submits all samples once. If waiting, returns whether they fitted, and gives up at once if not.
    bool attempt(Target::Impl& target, const Frame& frame, std::uint32_t sample_count, bool wait,
                 FrameStats* stats);
    /// Submits the next step of a refinement, unless a shader misses the deadline.
    bool submit_step(Target::Impl& target, const Frame& frame, const RefineOptions& options);
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> load_of(const Frame& frame) const;
    /// Whether the frame is so much larger than the last that fitted that it may not.
    [[nodiscard]] bool has_grown(const Target::Impl& target, const Frame& frame) const;

    std::deque<CounterReport> unsettled_;
};

/// Adds a submission's pass times to the totals of the same names.
void add_times(std::vector<graph::PassTime>& totals, const graph::Submission& submission);

} // namespace tessera::render
