#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace tessera::render {

/// The unused stretches of a buffer. Neighbours merge.
class FreeRanges {
public:
    void add(std::uint64_t first, std::uint64_t size);
    /// From the smallest that is large enough.
    [[nodiscard]] std::optional<std::uint64_t> take(std::uint64_t size);

private:
    std::map<std::uint64_t, std::uint64_t> sizes_;              ///< by start
    std::set<std::pair<std::uint64_t, std::uint64_t>> by_size_; ///< size and start
};

} // namespace tessera::render
