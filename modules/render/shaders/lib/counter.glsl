// Appending to the lists that drive indirect dispatches and draws.
#ifndef TESSERA_COUNTER_GLSL
#define TESSERA_COUNTER_GLSL

#include "lib/kernel.glsl"
#include "shared/visibility.h"

/// The most workgroups that every device can launch. Kernels loop to take on the rest of a longer list.
const uint max_groups = 65535;

CounterPtr counter_at(CounterPtr counters, uint index) {
    return CounterPtr(uint64_t(counters) + index * counter_bytes);
}

/// Makes room for `count` items and returns the first, which the caller checks against the capacity.
/// The dispatch gets a workgroup for every `per_group` items; with 0 it is a draw of as many triangles.
uint reserve(CounterPtr counter, uint count, uint per_group) {
    uint first = atomicAdd(counter.at[0].count, count);
    if (per_group == 0) {
        atomicAdd(counter.at[0].launch[0], 3 * count);
    } else {
        uint groups = min(divide_up(first + count, per_group), max_groups);
        if (groups > divide_up(first, per_group)) {
            atomicMax(counter.at[0].launch[0], groups);
        }
    }
    if (first == 0) {
        counter.at[0].launch[1] = 1;
        counter.at[0].launch[2] = per_group == 0 ? 0 : 1;
    }
    return first;
}

/// The same for many lanes at once, with one atomic for the subgroup.
uint reserve_together(CounterPtr counter, uint count, uint per_group) {
    uint total = subgroupAdd(count);
    uint before = subgroupExclusiveAdd(count);
    uint first = 0;
    if (subgroupElect()) {
        first = reserve(counter, total, per_group);
    }
    return subgroupBroadcastFirst(first) + before;
}

#endif
