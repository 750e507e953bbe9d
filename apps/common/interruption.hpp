#pragma once

/// Ctrl-C, and a scheduler's SIGTERM.
namespace tessera::cli {

/// From now on the first such signal is only noted, so that the files being written can be finished. A second
/// ends the program at once.
void defer_interruptions();
/// 0, or the exit status that the signal calls for.
[[nodiscard]] int interruption();

} // namespace tessera::cli
