#pragma once

namespace tessera::cli {

/// Runs the subcommand that the arguments name. Returns 0, or 2 for wrong usage; failures throw.
[[nodiscard]] int run(int argc, char** argv);

} // namespace tessera::cli
