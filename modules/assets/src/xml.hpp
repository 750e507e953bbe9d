#pragma once

#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <filesystem>

namespace tessera {

/// Tells XML from JSON.
[[nodiscard]] inline bool is_xml(std::string_view text) {
    return trim_front(without_bom(text)).starts_with('<');
}

/// Errors give the line; callers add the file.
inline void parse_xml(pugi::xml_document& document, std::string_view text) {
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
        throw Error(fmt::format("line {}: {}", std::ranges::count(text.substr(0, result.offset), '\n') + 1,
                                lower_case(result.description())));
    }
}

/// Runs `work`, and puts the file's name before any error that does not start with it.
auto in_file(const std::filesystem::path& path, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        throw message.starts_with(path.string()) ? error
                                                 : Error(fmt::format("{}: {}", path.string(), message));
    }
}

} // namespace tessera
