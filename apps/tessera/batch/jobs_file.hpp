#pragma once

#include "jobs/job.hpp"

namespace tessera::cli {

/// A job for each line that is not blank; one that cannot be understood has an error. The path "-" is
/// standard input. Paths in a pipe's jobs are relative to the working folder, and those in a file's to that
/// file.
[[nodiscard]] JobList read_jobs(const std::filesystem::path& path, const RenderOptions& defaults);

} // namespace tessera::cli
