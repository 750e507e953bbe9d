// Drawing a still a step at a time, for a program that must keep responding.

#include "frame_driver.hpp"

namespace tessera::render {
namespace {

/// Holds the programs to a deadline for as long as it lives.
class CompileDeadline {
public:
    CompileDeadline(Store& store, const RefineOptions& options) : store_(store) {
        store.flush(false); // uploads cannot be abandoned halfway, so they go first
        set(options.deadline);
    }
    ~CompileDeadline() { set({}); }
    CompileDeadline(const CompileDeadline&) = delete;
    CompileDeadline& operator=(const CompileDeadline&) = delete;

private:
    void set(std::optional<std::chrono::steady_clock::time_point> deadline) {
        store_.built_in->set_deadline(deadline);
        for (const auto& [number, bin] : store_.bins.live()) {
            bin.program->set_deadline(deadline);
        }
    }

    Store& store_;
};

} // namespace

bool FrameDriver::confirm(Target::Impl& target) {
    const bool fitted = settle(true);
    if (!fitted) {
        ++store->version; // cached shadow maps may be incomplete
        target.refinement_step = 0;
    }
    return fitted;
}

bool FrameDriver::submit_step(Target::Impl& target, const Frame& frame, const RefineOptions& options) {
    const std::uint32_t step = target.refinement_step;
    target.shows_progress = true;
    target.timed = options.timed;
    target.histories.resize(frame.views.size());
    for (ViewHistory& history : step == 1 ? target.histories : std::span<ViewHistory>()) {
        history.temporal = {}; // a still shares no history
    }
    const std::vector<ViewHistory> before = target.histories;
    try {
        const CompileDeadline deadline(*store, options);
        const std::uint32_t count = frame.settings.samples.value_or(samples_in_a_still);
        submit_sample(target, frame, step == 0 ? 0 : step - 1, step == 0 ? 1 : count, nullptr);
    } catch (const StillCompiling&) {
        target.histories = before;
        return false;
    } catch (...) {
        target.histories = before;
        throw;
    }
    ++target.refinement_step;
    return true;
}

Refinement FrameDriver::refine(Target::Impl& target, const Frame& frame, const RefineOptions& options) {
    check(target, frame.settings);
    leave_headroom(target);
    target.time += frame.packet.time_step;
    confirm(target);
    if (target.refinement_step > frame.settings.samples.value_or(samples_in_a_still)) {
        return Refinement::finished;
    }
    const bool wait = !store->device.is_cpu() && has_grown(target, frame);
    do {
        if (!submit_step(target, frame, options)) {
            return Refinement::compiling;
        }
    } while (wait && !confirm(target));
    if (wait) {
        target.proven_load = load_of(frame);
    }
    target.update_texture(store->uploads);
    return Refinement::drawing;
}

} // namespace tessera::render
