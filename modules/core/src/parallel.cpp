#include "tessera/core/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace tessera {

void detail::run_ranges(std::size_t count, std::size_t grain,
                        const std::function<void(std::size_t, std::size_t)>& body) {
    if (count > grain) {
        using Range = tbb::blocked_range<std::size_t>;
        tbb::parallel_for(Range(0, count, grain),
                          [&](const Range& range) { body(range.begin(), range.end()); });
    } else if (count > 0) {
        body(0, count); // small jobs do not wake the thread pool
    }
}

} // namespace tessera
