#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::bench {

struct Finished {
    bool succeeded = false;
    std::vector<std::string> lines; ///< of its standard output
    double started = 0;             ///< by clock_milliseconds()
    double milliseconds = 0;
    double cpu_milliseconds = 0;
    double peak_mebibytes = 0;
};

/// Runs a program to its end. With `quiet`, what it writes to stderr is dropped.
Finished run_program(std::vector<std::string> arguments, bool quiet = true);

[[nodiscard]] std::filesystem::path this_program();

} // namespace tessera::bench
