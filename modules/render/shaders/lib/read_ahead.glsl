// A CPU waits for each gather's cache lines in turn, and GLSL has no prefetch. Plain loads of the lines that
// will be needed all wait at the same time.
#ifndef TESSERA_READ_AHEAD_GLSL
#define TESSERA_READ_AHEAD_GLSL

#include "lib/kernel.glsl"

const uint cache_line_bytes = 64;

uint words_read_ahead = 0;

/// All lanes must agree on `address`, and the bytes must exist.
void read_ahead(uint64_t address, uint bytes) {
    [[unroll]] for (uint offset = 0; offset < bytes; offset += cache_line_bytes) {
        words_read_ahead |= uintPtr(address).at[offset / 4];
    }
}

/// Ends a kernel that reads ahead, with a store that never happens but keeps the loads from being dropped.
void keep_reads_ahead(uint64_t address) {
    if (on_cpu && gl_NumWorkGroups.x == 0) {
        uintPtr(address).at[0] = words_read_ahead;
    }
}

#endif
