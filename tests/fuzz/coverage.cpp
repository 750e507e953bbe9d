#include "coverage.hpp"

#include <bitset>
#include <cstdint>

namespace tessera::fuzz {
namespace {

struct Trace {
    bool running = false;
    std::size_t fresh = 0;
    std::uintptr_t last_block = 0;
    std::bitset<1U << 21U> seen;
};

constinit Trace trace; // NOLINT(*-non-const-global-variables): the compiler's hook takes no context

} // namespace

void start_tracing() {
    trace.running = true;
    trace.fresh = trace.last_block = 0;
}

std::size_t stop_tracing() {
    trace.running = false;
    return trace.fresh;
}

/// GCC calls this in each basic block.
extern "C" void __sanitizer_cov_trace_pc() { // NOLINT(*-reserved-identifier, *-identifier-naming)
    if (!trace.running) {
        return;
    }
    // Relative to this program, so that a run repeats wherever it is loaded.
    const std::uintptr_t block = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                                 reinterpret_cast<std::uintptr_t>(&trace);
    const std::size_t branch = (block ^ trace.last_block * 31) % trace.seen.size();
    trace.fresh += trace.seen[branch] ? 0 : 1;
    trace.seen[branch] = true;
    trace.last_block = block;
}

} // namespace tessera::fuzz
