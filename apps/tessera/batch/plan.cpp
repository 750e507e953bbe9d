#include "batch/plan.hpp"

#include "jobs/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// Gives every spelling of a path one name, and asks the system only once for each folder.
class Names {
public:
    std::string of(const fs::path& file) {
        const auto [folder, is_new] = folders_.try_emplace(file.parent_path());
        if (is_new) {
            std::error_code error; // using the file reports that better
            folder->second = (fs::weakly_canonical(fs::absolute(file).parent_path(), error) / "").string();
            folder->second = error ? folder->first + "/" : folder->second;
        }
        return folder->second + file.filename().string();
    }

private:
    std::unordered_map<std::string, std::string> folders_;
};

} // namespace

Plan::Plan(JobList jobs, const BatchOptions& options)
    : jobs_(std::move(jobs)),
      resume_(options.resume),
      begin_(jobs_.count * options.shard.index / options.shard.count),
      end_(jobs_.count * (options.shard.index + 1) / options.shard.count) {
    struct Claim {
        std::size_t index;
        std::size_t number;
    };
    Names names;
    std::unordered_map<std::string, Claim> written;
    std::unordered_map<std::string, fs::path> read{{names.of(options.source), options.source}};
    for (std::size_t index = 0; index < jobs_.count; ++index) {
        const Job job = jobs_.at(index);
        for (const fs::path& file : {job.options.input, job.options.environment}) {
            if (!file.empty()) {
                read.try_emplace(names.of(file), file);
            }
            if (index >= begin_ && index < end_) {
                last_readers_[file] = index - begin_;
            }
        }
        for (const fs::path& file : job.error.empty() ? files_of(job.options) : std::vector<fs::path>()) {
            if (const auto [first, is_new] = written.try_emplace(names.of(file), index, job.number);
                !is_new) {
                conflicts_.try_emplace(index, fmt::format("{}: job {} writes this file too", file.string(),
                                                          first->second.number));
            }
        }
    }
    for (const auto& [name, file] : read) {
        if (const auto claim = written.find(name); claim != written.end()) {
            conflicts_[claim->second.index] =
                fmt::format("{}: cannot write: the run reads this file", file.string());
        }
    }
}

Job Plan::job(std::size_t index) const {
    Job job = jobs_.at(begin_ + index);
    if (const auto conflict = conflicts_.find(begin_ + index); conflict != conflicts_.end()) {
        job.error = conflict->second;
    }
    job.skipped =
        resume_ && job.error.empty() && std::ranges::all_of(files_of(job.options), [&](const fs::path& file) {
            return is_written(file, job.options.input);
        });
    return job;
}

bool Plan::is_needed(const fs::path& file, std::size_t index) const {
    return last_readers_.at(file) >= index;
}

} // namespace tessera::cli
