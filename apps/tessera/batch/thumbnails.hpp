#pragma once

#include "commands.hpp"
#include "jobs/job.hpp"

#include <map>

namespace tessera::cli {

/// The models and maps in a folder and all below it, each with a picture at the same place in another.
class Thumbnails {
public:
    /// Throws if there are none.
    explicit Thumbnails(const BatchOptions& options);

    /// They refer to this object.
    [[nodiscard]] JobList jobs() const;
    /// Writes index.html. `errors` are by the job's number.
    void write_contact_sheet(const std::map<std::size_t, std::string>& errors) const;

private:
    /// Relative to their folders.
    struct Entry {
        std::filesystem::path source;
        std::filesystem::path picture;
    };

    void scan(const std::filesystem::path& below);

    BatchOptions options_;
    std::vector<Entry> entries_;
};

} // namespace tessera::cli
