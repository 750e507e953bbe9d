#pragma once

#include "render_options.hpp"

namespace tessera::viewer {

/// The `tessera render` line, for a POSIX shell, that has these options.
[[nodiscard]] std::string command_line(const cli::RenderOptions& options);

/// Splits one of the lists in options.hpp.
[[nodiscard]] std::vector<std::string> split_names(std::string_view names);

} // namespace tessera::viewer
