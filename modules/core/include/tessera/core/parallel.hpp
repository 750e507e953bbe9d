#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace tessera {

namespace detail {
void run_ranges(std::size_t count, std::size_t grain,
                const std::function<void(std::size_t, std::size_t)>& body);
}

/// Calls `body(begin, end)` on all cores, for ranges of about `grain` items or more that cover [0, count).
/// An exception from `body` cancels the remaining ranges and is rethrown here.
void parallel_ranges(std::size_t count, std::size_t grain, const auto& body) {
    detail::run_ranges(count, grain, std::cref(body)); // a copy would be put on the heap
}

/// Calls `body(index)` likewise, for items that are each worth a task of their own.
void parallel_for(std::size_t count, const auto& body) {
    parallel_ranges(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            body(index);
        }
    });
}

/// Calls the two functions, at the same time if they are `worth_a_thread`.
void call_both(const auto& first, const auto& second, bool worth_a_thread) {
    parallel_ranges(2, worth_a_thread ? 1 : 2, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            index == 0 ? first() : second();
        }
    });
}

/// Sets a flag that other threads may be setting too. It reads first, so that they do not fight over its
/// cache line once it is set.
inline void raise_flag(std::uint8_t& flag) {
    if (const std::atomic_ref shared(flag); shared.load(std::memory_order_relaxed) == 0) {
        shared.store(1, std::memory_order_relaxed);
    }
}

} // namespace tessera
