#include "history.hpp"

#include <utility>

namespace tessera::voxel {
namespace {

constexpr std::size_t max_runs = (std::size_t{256} << 20U) / sizeof(Run);

} // namespace

void History::record(const Run& run) {
    if (open_runs_++ == 0) {
        runs_.resize(done_runs_);
        step_sizes_.resize(done_steps_);
    }
    runs_.push_back(run);
}

void History::end_step() {
    if (open_runs_ == 0) {
        return;
    }
    step_sizes_.push_back(std::exchange(open_runs_, 0));
    // The newest step stays, however large.
    for (; runs_.size() > max_runs && step_sizes_.size() > 1; step_sizes_.pop_front()) {
        runs_.erase(runs_.begin(), runs_.begin() + static_cast<std::ptrdiff_t>(step_sizes_.front()));
    }
    done_runs_ = runs_.size();
    done_steps_ = step_sizes_.size();
}

bool History::undo(const Write& write) {
    end_step();
    if (done_steps_ == 0) {
        return false;
    }
    for (std::size_t left = step_sizes_[--done_steps_]; left > 0; --left) {
        const Run& run = runs_[--done_runs_];
        write(run, run.before);
    }
    return true;
}

bool History::redo(const Write& write) {
    end_step();
    if (done_steps_ == step_sizes_.size()) {
        return false;
    }
    for (std::size_t left = step_sizes_[done_steps_++]; left > 0; --left) {
        const Run& run = runs_[done_runs_++];
        write(run, run.after);
    }
    return true;
}

} // namespace tessera::voxel
