#version 460
// Turns each selection group's slot count into its first slot, with one workgroup.

#include "lib/counter.glsl"
#include "visibility/scan.glsl"

layout(local_size_x = select_group_size) in;
layout(push_constant, scalar) uniform Push {
    SelectArguments args;
};

void main() {
    uint share = divide_up(args.group_count, select_group_size);
    uint begin = min(gl_LocalInvocationIndex * share, args.group_count);
    uint end = min(begin + share, args.group_count);
    uint sum = 0;
    for (uint group = begin; group < end; ++group) {
        sum += args.group_totals.at[group];
    }
    uint total;
    uint first = scan_workgroup(sum, total);
    for (uint group = begin; group < end; ++group) {
        uint count = args.group_totals.at[group];
        args.group_totals.at[group] = first;
        first += count;
    }
    if (gl_LocalInvocationIndex == 0) {
        reserve(args.counter, total, group_size);
    }
}
