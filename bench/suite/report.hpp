#pragma once

#include "suite/suite.hpp"

namespace tessera::bench {

/// One line, to show progress.
[[nodiscard]] std::string summary(const Row& row);

/// Writes report.md, report.csv and report.svg, with the worst ratio first.
void write_report(std::vector<Row> rows, const std::string& device, const std::filesystem::path& folder);

} // namespace tessera::bench
