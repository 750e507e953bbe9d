#pragma once

namespace tessera::cli {

/// Runs the subcommand that the arguments name. Returns the exit status; most failures throw.
[[nodiscard]] int run(int argc, char** argv);

} // namespace tessera::cli
