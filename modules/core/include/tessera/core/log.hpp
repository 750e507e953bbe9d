#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace tessera {

enum class Severity : std::uint8_t { notice, warning, error };

/// Receives one line about something that did not stop the work. Failures throw Error instead.
using Log = std::function<void(Severity, std::string_view)>;

/// The default Log.
void log_to_stderr(Severity severity, std::string_view message);

} // namespace tessera
