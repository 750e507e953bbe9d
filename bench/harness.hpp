#pragma once

#include "suite/suite.hpp"
#include "tessera/tessera.hpp"

namespace tessera::bench {

struct BenchDesc {
    uvec2 size = picture_size;
    float anisotropy = 16;
};

/// The renderer of a side that uses Tessera, and the means to time and report it.
class Bench {
public:
    explicit Bench(const Options& options, const BenchDesc& desc = {});

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] bool on_cpu() const { return options_.on_cpu; }
    /// Throws Skip on a CPU.
    void need_gpu() const;

    /// Lights the scene with a sun and an environment, and adds a camera. Returns a change for each frame
    /// that turns both a little, so that neither the last frame's depth nor its shadow maps can simply be
    /// reused.
    FrameFunction set_stage(const dvec3& eye, const dvec3& center = dvec3(0), bool shadows = false);

    /// Times `frame(n)`, which draws to the target in the mode that `raster` holds.
    [[nodiscard]] Result time_drawing(RasterMode& raster, const FrameFunction& frame);
    /// Times Scene::draw(), which waits for the GPU, with `change(n)` before each frame.
    [[nodiscard]] Result time_scene(const FrameFunction& change = {});
    /// The time of `frame(n)`, which submits without waiting, so that frames overlap. `read` gives the
    /// picture, if that is not in the target.
    [[nodiscard]] Result time_overlapped(const FrameFunction& frame, const std::function<Image()>& read = {});
    [[nodiscard]] Result result_of(double milliseconds, const Image& picture) const;

    static void report(const std::string& variant, Result result, const std::string& note = {});

    Renderer renderer;
    Resources& resources = renderer.resources();
    Scene scene{renderer};
    Target target;

private:
    const Options& options_;
};

/// A side that runs a function on a new Bench.
[[nodiscard]] Side bench_side(std::string who, std::function<void(Bench&)> run, const BenchDesc& desc = {});

/// Those that take a fiftieth of the whole or more.
void print_passes(std::span<const graph::PassTime> passes, double whole_milliseconds);

} // namespace tessera::bench
