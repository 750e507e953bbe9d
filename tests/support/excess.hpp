#pragma once

#include "support/support.hpp"

#include <functional>

/// Files that ask for too much. Tests check their errors, and a benchmark what refusing them costs.
namespace tessera::test {

struct Excess {
    std::string what;
    std::string cause; ///< a part of the error
    std::function<std::filesystem::path(const TemporaryFolder&)> write;
    bool is_heavy = false; ///< too much to write or to load in a test
};

[[nodiscard]] std::vector<Excess> excessive_files();

/// Loads a model, a map, a sheet or an image, by its extension.
void load_any(const std::filesystem::path& path);

/// `count` copies of `pattern` with `separator` between them, in each of which @ becomes its number.
[[nodiscard]] std::string repeated(std::string_view pattern, std::size_t count,
                                   std::string_view separator = "");

} // namespace tessera::test
