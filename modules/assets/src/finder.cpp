#include "finder.hpp"

#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// With no links or dots, or empty if it leads nowhere.
fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path.empty() ? "." : path, ignored);
}

/// Both are resolved.
bool holds(const fs::path& folder, const fs::path& path) {
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

} // namespace

fs::path real_path(const fs::path& path) {
    const fs::path real = resolved(path);
    return real.empty() ? path : real;
}

Finder::Finder(const fs::path& input, const fs::path& root) {
    if (root.empty()) {
        return;
    }
    root_ = resolved(root);
    if (root_.empty() || !fs::is_directory(root_)) {
        throw Error(fmt::format("{}: its asset root, {}, is not a folder", input.string(), root.string()));
    }
    bool entered = false;
    fs::path step;
    for (const fs::path& part : fs::absolute(input)) {
        step /= part;
        const bool inside = holds(root_, resolved(step));
        if (std::error_code ignored; entered && !inside && fs::is_symlink(step, ignored)) {
            throw Error(fmt::format("{}: a symbolic link leads out of the asset root", input.string()));
        }
        entered = inside;
    }
}

fs::path Finder::find_entry(const fs::path& folder, const fs::path& name) const {
    std::error_code error;
    if (fs::exists(folder / name, error)) {
        return folder / name;
    }
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = listings_.try_emplace(resolved(folder));
    Listing& listing = known->second;
    if (is_new) {
        for (fs::directory_iterator entry(known->first, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string candidate = entry->path().filename().string();
            // The least of several, as a folder lists its entries in no fixed order.
            std::string& kept = listing.try_emplace(lower_case(candidate), candidate).first->second;
            kept = std::min(kept, candidate);
        }
    }
    const auto found = listing.find(lower_case(name.string()));
    return found == listing.end() ? fs::path() : folder / found->second;
}

fs::path Finder::follow(fs::path from, const fs::path& path) const {
    if (constexpr std::ptrdiff_t most_parts = 64; path.empty() || std::ranges::distance(path) > most_parts) {
        return {};
    }
    fs::path place;
    for (const fs::path& part : path) {
        from = find_entry(from, part);
        if (from.empty()) {
            return {};
        }
        // The way to the root leads through the folders that hold it.
        place = root_.empty() ? place : resolved(from);
        if (!root_.empty() && !holds(root_, place) && !holds(place, root_)) {
            return {};
        }
    }
    return root_.empty() || holds(root_, place) ? from : fs::path();
}

std::optional<fs::path> Finder::find(const fs::path& folder, std::string_view name) const {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > longest_path || name.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    std::string slashed(name);
    std::ranges::replace(slashed, '\\', '/');
    const fs::path path(slashed);
    for (const fs::path& candidate : {path, path.filename()}) {
        if (fs::path found = follow(folder, candidate); !found.empty()) {
            return found;
        }
    }
    return std::nullopt;
}

fs::path Finder::require(const fs::path& folder, std::string_view name) const {
    if (const std::optional<fs::path> path = find(folder, name)) {
        return *path;
    }
    throw Error(missing(name));
}

std::string Finder::missing(std::string_view name, std::string_view kind) const {
    return fmt::format("cannot find {}{}\"{}\"{}", kind, kind.empty() ? "" : " ", excerpt(name),
                       root_.empty() ? "" : " inside the asset root");
}

} // namespace tessera
