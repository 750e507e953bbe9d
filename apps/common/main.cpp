#include "arguments.hpp"

#include "tessera/core/log.hpp"

#include <cstdio>

int main(int argc, char** argv) {
    try {
        const int status = tessera::cli::run(argc, argv);
        if (std::fflush(stdout) != 0) {
            tessera::log_to_stderr(tessera::Severity::error, "cannot write to standard output");
            return 1;
        }
        return status;
    } catch (const std::bad_alloc&) {
        tessera::log_to_stderr(tessera::Severity::error, "out of memory");
    } catch (const std::exception& error) {
        tessera::log_to_stderr(tessera::Severity::error, error.what());
    }
    return 1;
}
