// Stands in for parallel.cpp under the thread sanitizer. TBB is not instrumented, so the sanitizer would take
// each of its hand-overs for a race. This way the loops' bodies are checked, and TBB itself is not.

#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <future>
#include <vector>

namespace tessera {

void detail::run_ranges(std::size_t count, std::size_t grain,
                        const std::function<void(std::size_t, std::size_t)>& body) {
    const std::size_t parts = std::min<std::size_t>((count + grain - 1) / grain, 4);
    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(
            std::async(std::launch::async, body, count * part / parts, count * (part + 1) / parts));
    }
    if (count > 0) {
        body(0, count / parts);
    }
    std::ranges::for_each(others, &std::future<void>::get);
}

} // namespace tessera
