#pragma once

#include "render_options.hpp"

namespace tessera::cli {

/// One picture or turntable, and what became of it.
struct Job {
    std::size_t number = 0; ///< from 1: its line in a jobs file, or its place among a folder's files
    RenderOptions options;
    std::string error; ///< if it is set from the start, the job is only reported
    bool skipped = false;
    std::vector<Viewpoint> viewpoints;

    [[nodiscard]] bool is_work() const { return error.empty() && !skipped; }
};

/// Makes jobs when they are asked for, because a million would take gigabytes.
struct JobList {
    std::size_t count = 0;
    std::function<Job(std::size_t index)> at;
};

} // namespace tessera::cli
