#include "resources/free_ranges.hpp"

namespace tessera::render {

void FreeRanges::add(std::uint64_t first, std::uint64_t size) {
    if (size == 0) {
        return;
    }
    const auto absorb = [&](auto range) {
        first = std::min(first, range->first);
        size += range->second;
        by_size_.erase({range->second, range->first});
        return sizes_.erase(range);
    };
    auto next = sizes_.lower_bound(first);
    if (next != sizes_.end() && next->first == first + size) {
        next = absorb(next);
    }
    if (next != sizes_.begin() && std::prev(next)->first + std::prev(next)->second == first) {
        absorb(std::prev(next));
    }
    sizes_.emplace(first, size);
    by_size_.emplace(size, first);
}

std::optional<std::uint64_t> FreeRanges::take(std::uint64_t size) {
    const auto found = by_size_.lower_bound({size, 0});
    if (found == by_size_.end()) {
        return std::nullopt;
    }
    const auto [room, first] = *found;
    by_size_.erase(found);
    sizes_.erase(first);
    add(first + size, room - size);
    return first;
}

} // namespace tessera::render
