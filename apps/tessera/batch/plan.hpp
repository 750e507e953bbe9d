#pragma once

#include "commands.hpp"
#include "jobs/job.hpp"

#include <unordered_map>

namespace tessera::cli {

/// A shard's jobs, and what only a look at the whole list can tell about them. Every shard comes to the same
/// verdicts.
class Plan {
public:
    Plan(JobList jobs, const BatchOptions& options);

    [[nodiscard]] std::size_t count() const { return end_ - begin_; }
    /// It has an error if it would write over another's file, and is skipped if its own are there and the run
    /// resumes.
    [[nodiscard]] Job job(std::size_t index) const;
    /// Whether job `index` or a later one reads the file.
    [[nodiscard]] bool is_needed(const std::filesystem::path& file, std::size_t index) const;

private:
    JobList jobs_;
    bool resume_;
    std::size_t begin_;
    std::size_t end_;
    std::unordered_map<std::size_t, std::string> conflicts_;    ///< by the index in the whole list
    std::unordered_map<std::string, std::size_t> last_readers_; ///< by the index in the shard
};

} // namespace tessera::cli
