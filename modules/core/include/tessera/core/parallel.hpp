#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace tessera {

/// Calls `body(begin, end)` on all cores, for ranges of about `grain` items or more that cover [0, count).
/// An exception from `body` cancels the remaining ranges and is rethrown here.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

/// The same, for items that are each worth a task of their own.
void parallel_for(std::size_t count, const std::function<void(std::size_t index)>& body);

/// Sets a flag that other threads may be setting too. It reads first, so that they do not fight over its
/// cache line once it is set.
inline void raise_flag(std::uint8_t& flag) {
    if (const std::atomic_ref shared(flag); shared.load(std::memory_order_relaxed) == 0) {
        shared.store(1, std::memory_order_relaxed);
    }
}

} // namespace tessera
