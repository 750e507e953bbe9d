#pragma once

#include <cstddef>

namespace tessera::fuzz {

/// Until then, and in other programs, instrumented code records nothing. Only one thread may run it.
void start_tracing();

/// Stops recording, and returns how many branches were taken for the first time in the life of the process.
[[nodiscard]] std::size_t stop_tracing();

} // namespace tessera::fuzz
