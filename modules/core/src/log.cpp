#include "tessera/core/log.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera {

void log_to_stderr(Severity severity, std::string_view message) {
    const char* label = severity == Severity::error ? "error: " : "warning: ";
    fmt::print(stderr, "tessera: {}{}\n", severity == Severity::notice ? "" : label,
               printable(message, true));
}

} // namespace tessera
