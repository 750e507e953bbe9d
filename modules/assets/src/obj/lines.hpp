#pragma once

#include "text.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

/// The syntax that OBJ and MTL share.
namespace tessera::obj {

/// Whether the next line belongs to this one, which is trimmed. A comment may end with a Windows folder.
[[nodiscard]] constexpr bool continues(std::string_view line) {
    return line.ends_with('\\') && !line.starts_with('#');
}

/// Steps through statements: lines, with their continuations joined.
class Statements {
public:
    explicit Statements(std::string_view text) : unread_(text) {}

    /// Valid until the next call.
    [[nodiscard]] std::optional<std::string_view> next() {
        if (unread_.empty()) {
            return std::nullopt;
        }
        ++lines_read_;
        std::string_view line = take_line(unread_);
        if (!continues(line)) {
            return line;
        }
        joined_.clear();
        for (; continues(line); line = take_line(unread_)) {
            joined_.append(line.substr(0, line.size() - 1)) += ' ';
            ++lines_read_;
        }
        return joined_.append(line);
    }

    [[nodiscard]] std::size_t lines_read() const { return lines_read_; }

private:
    std::string_view unread_;
    std::string joined_;
    std::size_t lines_read_ = 0;
};

/// Removes the first word from `text` if it is a number that a float can hold.
inline bool take_number(std::string_view& text, double& value) {
    std::string_view rest = trim_front(text);
    rest.remove_prefix(rest.starts_with('+') ? 1 : 0);
    const char* end = std::to_address(rest.end());
    double number = 0;
    const auto [stop, error] = std::from_chars(std::to_address(rest.begin()), end, number);
    const bool fits = std::abs(number) <= std::numeric_limits<float>::max();
    if (error != std::errc() || !fits || (stop != end && !is_blank(*stop) && *stop != '#')) {
        return false;
    }
    value = number;
    text = {stop, end};
    return true;
}

/// Takes as many numbers as there are and as fit. Returns how many.
inline std::size_t take_numbers(std::string_view& text, std::span<double> values) {
    std::size_t count = 0;
    while (count < values.size() && !text.empty() && take_number(text, values[count])) {
        ++count;
    }
    return count;
}

/// The rest of a statement as a name, which may hold spaces and may be in quotes.
[[nodiscard]] inline std::string as_name(std::string_view text) {
    text = trim(text);
    const bool quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

/// The text of a file, with no byte order mark and with lines that end in LF or CRLF. It lies in `bytes`
/// or in `storage`. Throws for UTF-16 and binary data; `name` is for that error.
[[nodiscard]] std::string_view plain_text(std::span<const std::byte> bytes, std::string& storage,
                                          std::string_view name);

} // namespace tessera::obj
