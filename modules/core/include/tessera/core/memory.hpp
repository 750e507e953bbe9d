#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tessera {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Asks the system for huge pages wherever they fit in memory that has not been touched yet. Faults in small
/// ones take as long as most of the work that fills them.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Fills the start of `target`, on all cores if there are megabytes to copy.
void copy_in_parallel(std::span<const std::byte> source, std::span<std::byte> target);

/// An empty vector with room for `count` items, in huge pages if it is that large.
template <typename T>
[[nodiscard]] std::vector<T> room_for(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    prefer_huge_pages(items.data(), count * sizeof(T));
    return items;
}

/// The same with `count` zeros in it.
template <typename T>
[[nodiscard]] std::vector<T> zeros(std::size_t count) {
    std::vector<T> items = room_for<T>(count);
    items.resize(count);
    return items;
}

} // namespace tessera
