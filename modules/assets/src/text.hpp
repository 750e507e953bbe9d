#pragma once

#include "tessera/core/error.hpp"
#include "tessera/core/text.hpp"

namespace tessera {

[[nodiscard]] constexpr bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

[[nodiscard]] constexpr std::string_view trim_front(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    return text;
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return trim_front(text);
}

/// Removes the first line from `text` and returns it without the blanks around it.
constexpr std::string_view take_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    return trim(line);
}

/// Removes the first run of letters that are not blank from `text`, and returns it.
constexpr std::string_view take_word(std::string_view& text) {
    text = trim_front(text);
    std::size_t length = 0;
    while (length < text.size() && !is_blank(text[length])) {
        ++length;
    }
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(length);
    return word;
}

/// Throws if JSON or XML is too large to parse. `marks` are the characters that stand beside its values.
/// Counting those costs no memory, where a parser would take dozens of bytes for each.
void check_markup_size(std::string_view text, std::string_view marks);

/// Text from a file, as one short line that suits a message.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 120;
    return printable(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

} // namespace tessera
