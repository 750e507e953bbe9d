#pragma once

#include "values.hpp"

/// What each subcommand does, apart from how its arguments are spelled. Failures throw.
namespace tessera::cli {

struct BatchOptions {
    std::filesystem::path source; ///< a file of jobs, or a folder of models
    std::filesystem::path folder; ///< for the thumbnails of those
    RenderOptions defaults;
    Shard shard;
    bool resume = false;
};

/// These two return the exit status.
[[nodiscard]] int render(const RenderOptions& options);
[[nodiscard]] int batch(const BatchOptions& options);
void info(const std::filesystem::path& input, bool as_json);
void devices();

} // namespace tessera::cli
