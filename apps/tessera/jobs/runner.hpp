#pragma once

#include "jobs/studio.hpp"
#include "jobs/writer.hpp"

namespace tessera::cli {

/// Draws jobs in their order. The views of consecutive jobs that share a stage are drawn together.
class Runner {
public:
    /// With `resume`, views whose files are already there are left out.
    Runner(Studio& studio, Writer::Report report, bool resume)
        : studio_(studio), resume_(resume), writer_(std::move(report)) {}

    /// A failure goes into the job's report. One that an interruption cuts short gets none.
    void add(Job job);
    /// Draws what is waiting, and waits for all files and reports.
    void finish();

    /// Sets the stage for a job, unless it is set already. Null after an interruption.
    Stage* prepare(const RenderOptions& options);

private:
    /// A view that is waiting to be drawn.
    struct Shot {
        std::shared_ptr<Job> job;
        std::uint32_t view = 0;
    };

    [[nodiscard]] bool is_full() const;
    void add_map(const std::shared_ptr<Job>& job);
    void add_views(const std::shared_ptr<Job>& job);
    /// Draws the shots, and hands them and the finished jobs to the writer.
    void flush();
    void draw(std::span<const Shot> shots);
    void draw_or_fail(std::span<const Shot> shots);
    /// Returns the message of what `work` throws, and notes whether the device failed.
    std::string attempt(const std::function<void()>& work);

    Studio& studio_;
    bool resume_;
    bool device_failed_ = false;
    std::unique_ptr<Stage> stage_;
    RenderOptions staged_;
    std::vector<Shot> shots_;
    Writer::Load load_;
    Writer writer_;
};

} // namespace tessera::cli
