#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

/// One name for each file that exists, however it was reached.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// Finds the files that a model, a map or a sheet names. Any thread may use it.
class Finder {
public:
    /// An empty `root` confines nothing. Throws if `input` is a link that leads out of the root.
    Finder(const std::filesystem::path& input, const std::filesystem::path& root);

    /// As on the systems where assets are made, backslashes separate folders and letter case does not matter.
    /// Failing that, a file of that name in `folder` will do, since exporters write paths of the artist's
    /// machine. What lies outside the root counts as missing, so that errors do not tell what is there.
    [[nodiscard]] std::optional<std::filesystem::path> find(const std::filesystem::path& folder,
                                                            std::string_view name) const;
    /// The same, but throws for a missing file.
    [[nodiscard]] std::filesystem::path require(const std::filesystem::path& folder,
                                                std::string_view name) const;
    /// The message for one.
    [[nodiscard]] std::string missing(std::string_view name, std::string_view kind = {}) const;

private:
    using Listing = std::map<std::string, std::string>; ///< by the name in lower case

    /// These give an empty path for none.
    [[nodiscard]] std::filesystem::path follow(std::filesystem::path from,
                                               const std::filesystem::path& path) const;
    [[nodiscard]] std::filesystem::path find_entry(const std::filesystem::path& folder,
                                                   const std::filesystem::path& name) const;

    std::filesystem::path root_;
    mutable std::mutex mutex_;
    mutable std::map<std::filesystem::path, Listing> listings_;
};

} // namespace tessera
