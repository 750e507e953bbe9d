#include "picture.hpp"

#include <utility>

namespace tessera::app {

Picture::Picture(Renderer& renderer, Scene& scene, const gpu::Device& screen)
    : renderer_(renderer),
      scene_(scene),
      copies_(&screen.context() != &renderer.device().context()),
      downloads_(renderer.device()),
      uploads_(screen) {}

Canvas& Picture::canvas(uvec2 size) {
    if (!canvas_) {
        canvas_.emplace(renderer_.resources()).begin(size);
        compositor_.emplace(renderer_);
    }
    return *canvas_;
}

void Picture::begin_canvas(uvec2 size) {
    if (canvas_) {
        canvas_->begin(size);
    }
}

void Picture::submit_with_canvas(float time_step) {
    const bool has_3d = !scene_.bounds().empty() || !scene_.registry().view<Camera>().empty();
    compositor_->submit(*target_, canvas_->queue(),
                        has_3d ? scene_.prepare(target_->desc().size, time_step) : Frame{});
}

bool Picture::is_busy() const {
    return copies_ && !renderer_.device().wait_idle(std::chrono::seconds(0));
}

bool Picture::advance(uvec2 size, double seconds, const RefineOptions& options) {
    undrawn_seconds_ += seconds;
    stale_ = stale_ || !target_ || target_->desc().size != size;
    if (pending_ || (options.deadline && is_busy())) {
        return collect(options);
    }
    while (submit_step(size, options)) {
        if (copies_) {
            pending_ = downloads_.read_back(downloads_.import(target_->gpu_image()));
            downloads_.submit();
            if (const bool collected = collect(options); collected || options.deadline) {
                return collected;
            }
        } else if (options.deadline || renderer_.confirm(*target_)) {
            shown_ = target_->gpu_image();
            return true;
        }
    }
    return false;
}

bool Picture::submit_step(uvec2 size, const RefineOptions& options) {
    if (is_finished()) {
        return false;
    }
    if (!target_ || target_->desc().size != size) {
        target_.emplace(renderer_.resources(), TargetDesc{size});
    }
    if (std::vector<graph::PassTime> times = Renderer::pass_times(*target_); !times.empty()) {
        pass_times_ = std::move(times);
    }
    const bool restarts = std::exchange(stale_, false);
    if (restarts) {
        target_->restart_refinement();
    }
    // Time stands still while a picture refines, so that its samples show one moment.
    const auto time_step = static_cast<float>(restarts ? std::exchange(undrawn_seconds_, 0) : 0);
    if (canvas_) {
        submit_with_canvas(time_step);
        finished_ = true;
        return true;
    }
    const Refinement state = scene_.refine(*target_, time_step, options);
    finished_ = state == Refinement::finished;
    return state == Refinement::drawing;
}

bool Picture::collect(const RefineOptions& options) {
    if (options.deadline &&
        !renderer_.device().wait_idle(*options.deadline - std::chrono::steady_clock::now())) {
        return false;
    }
    const graph::Readback pixels = std::exchange(pending_, {});
    if (!pixels || !renderer_.confirm(*target_)) {
        return false;
    }
    if (!shown_ || shown_.desc().size != target_->desc().size) {
        shown_ = gpu::Image(uploads_.device(), {.name = "picture", .size = target_->desc().size});
    }
    std::ranges::copy(pixels.bytes(), uploads_.upload(uploads_.import(shown_)).begin());
    uploads_.submit();
    return true;
}

} // namespace tessera::app
