#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera {

std::string printable(std::string_view text, bool keep_lines) {
    const std::string_view kept = keep_lines ? "\"\\\t\n" : "\"\\\t"; // fmt would escape these too
    std::string result;
    while (true) {
        const std::size_t end = text.find_first_of(kept);
        const std::string quoted = fmt::format("{:?}", text.substr(0, end));
        result.append(quoted, 1, quoted.size() - 2);
        if (end == std::string_view::npos) {
            return result;
        }
        result += text[end];
        text.remove_prefix(end + 1);
    }
}

Error::Error(std::string_view message) : std::runtime_error(printable(message, true)) {}

} // namespace tessera
