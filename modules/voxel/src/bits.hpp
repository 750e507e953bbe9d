#pragma once

#include <bit>
#include <concepts>

namespace tessera::voxel {

/// Calls `visit(index)` for each set bit, from the lowest.
template <std::unsigned_integral Bits, typename Visit>
void for_each_bit(Bits bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(std::countr_zero(bits));
    }
}

} // namespace tessera::voxel
