#pragma once

#include "in_file.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>

namespace tessera {

/// Tells XML from JSON.
[[nodiscard]] inline bool is_xml(std::string_view text) {
    return trim_front(without_bom(text)).starts_with('<');
}

/// Errors give the line; callers add the file.
inline void parse_xml(pugi::xml_document& document, std::string_view text) {
    check_markup_size(text, "<=");
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
        throw Error(fmt::format("line {}: {}", std::ranges::count(text.substr(0, result.offset), '\n') + 1,
                                lower_case(result.description())));
    }
}

} // namespace tessera
