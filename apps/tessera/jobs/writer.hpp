#pragma once

#include "jobs/job.hpp"

#include <deque>
#include <future>

namespace tessera::cli {

/// Encodes and writes files on other threads, and reports jobs in their order once their files are whole.
class Writer {
public:
    /// It is called on any thread, for one job at a time. What it throws comes out of add() or finish().
    using Report = std::function<void(const Job&)>;

    struct Task {
        std::shared_ptr<Job> job; ///< which gets the error, if there is one
        std::function<void()> write;
    };

    /// Tasks that run side by side, and the jobs that are over after them.
    struct Load {
        std::vector<Task> tasks;
        std::vector<std::shared_ptr<Job>> finished;
        std::uint64_t pixels = 0; ///< that the tasks hold
    };

    explicit Writer(Report report) : report_(std::move(report)) {}

    /// Waits while too much is under way.
    void add(Load load);
    void finish();

private:
    void wait_for_oldest();

    Report report_;
    std::uint64_t pixels_ = 0;
    std::deque<std::pair<std::shared_future<void>, std::uint64_t>> under_way_;
};

/// Runs `work`, and gives the message of what it throws, or an empty one.
[[nodiscard]] std::string error_of(const std::function<void()>& work);

} // namespace tessera::cli
