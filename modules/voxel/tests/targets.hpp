#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace tessera::test {

/// Runs `check` with each set of vector instructions that the kernels are built for and this processor has.
template <typename Check>
void for_each_vector_target(const Check& check) {
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
        if ((hwy::SupportedTargets() & target) != 0) {
            SCOPED_TRACE(hwy::TargetName(target));
            hwy::SetSupportedTargetsForTest(target);
            check();
            hwy::SetSupportedTargetsForTest(0);
        }
    }
}

} // namespace tessera::test
