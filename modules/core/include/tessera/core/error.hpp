#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tessera {

/// Spells out, as in "\x1b", whatever could command a terminal or is not UTF-8. Line feeds are kept only if
/// `keep_lines` is set.
[[nodiscard]] std::string printable(std::string_view text, bool keep_lines = false);

/// The one exception that Tessera throws. Its message names the object, the broken rule and, where there
/// is one, the remedy. It is printable, so it can be shown to a user as it is.
class Error : public std::runtime_error {
public:
    explicit Error(std::string_view message);
};

} // namespace tessera
