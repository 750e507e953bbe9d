#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::fuzz {

struct Parser {
    std::string name;
    std::vector<std::string> extensions; ///< of the fixtures that it starts from
    /// May throw Error. Files that this one names lie beside it, and nothing outside that folder may be read.
    void (*parse)(const std::filesystem::path& file);
    std::string example; ///< to start from, for a parser whose own tests need a device
};

[[nodiscard]] std::vector<Parser> all_parsers();

} // namespace tessera::fuzz
