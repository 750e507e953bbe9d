#pragma once

#include "jobs/job.hpp"
#include "timing.hpp"

#include <mutex>

namespace tessera::cli {

/// A JSON line for each job on stdout, and a progress bar on stderr if that is a terminal. For any thread.
class Reporter {
public:
    explicit Reporter(std::size_t job_count);
    ~Reporter();
    Reporter(const Reporter&) = delete;
    Reporter& operator=(const Reporter&) = delete;

    /// Throws if stdout cannot be written.
    void report(const Job& job);
    /// To stderr, without tearing the bar.
    void log(Severity severity, std::string_view message);

    [[nodiscard]] std::size_t done() const { return done_; }

private:
    void erase_bar() const;
    void draw_bar();

    std::mutex mutex_;
    std::size_t job_count_;
    std::size_t done_ = 0;
    std::size_t skipped_ = 0;
    std::size_t failed_ = 0;
    bool has_bar_;
    Clock::time_point start_ = Clock::now();
};

} // namespace tessera::cli
