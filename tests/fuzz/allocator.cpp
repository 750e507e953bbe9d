#include "allocator.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t bytes_left = SIZE_MAX; // NOLINT(*-non-const-global-variables)

} // namespace

void tessera::fuzz::allow_bytes(std::size_t bytes) {
    bytes_left = bytes;
}

void* operator new(std::size_t size) { // NOLINT(*-new-delete-overloads): the sanitizer's own frees these
    if (size > bytes_left) {
        throw std::bad_alloc();
    }
    bytes_left -= size;
    return std::malloc(size); // NOLINT(*-no-malloc)
}

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming)
extern "C" const char* __asan_default_options() {
    return "alloc_dealloc_mismatch=0:handle_abort=1:quarantine_size_mb=32";
}

extern "C" const char* __ubsan_default_options() {
    return "print_stacktrace=1";
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
