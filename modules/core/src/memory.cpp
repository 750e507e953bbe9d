#include "tessera/core/memory.hpp"

#include "tessera/core/parallel.hpp"

#include <sys/mman.h>

#include <cstring>
#include <memory>

namespace tessera {

void prefer_huge_pages(void* start, std::size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr) {
        madvise(start, bytes / huge_page_bytes * huge_page_bytes,
                MADV_HUGEPAGE); // only advice, so it may fail
    }
}

void copy_in_parallel(std::span<const std::byte> source, std::span<std::byte> target) {
    parallel_ranges(source.size(), 1U << 19U, [&](std::size_t begin, std::size_t end) {
        std::memcpy(&target[begin], &source[begin], end - begin);
    });
}

} // namespace tessera
