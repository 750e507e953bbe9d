// A prefix sum over a workgroup of select_group_size lanes, in the order of gl_LocalInvocationIndex.

const uint scan_run = 16;
shared uint scan_values[select_group_size];
shared uint scan_run_totals[select_group_size / scan_run];

/// The sum of the lanes before this one. Subgroups are not used: which lanes form one is up to the driver.
uint scan_workgroup(uint value, out uint total) {
    uint lane = gl_LocalInvocationIndex;
    scan_values[lane] = value;
    barrier();
    if (lane < select_group_size / scan_run) {
        uint sum = 0;
        [[unroll]] for (uint index = 0; index < scan_run; ++index) {
            uint next = scan_values[lane * scan_run + index];
            scan_values[lane * scan_run + index] = sum;
            sum += next;
        }
        scan_run_totals[lane] = sum;
    }
    barrier();
    uint before = scan_values[lane];
    total = 0;
    [[unroll]] for (uint run = 0; run < select_group_size / scan_run; ++run) {
        before += run < lane / scan_run ? scan_run_totals[run] : 0;
        total += scan_run_totals[run];
    }
    return before;
}
