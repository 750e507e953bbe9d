#include "timing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tessera::cli {

double to_microsecond(double milliseconds) {
    return std::round(milliseconds * 1000) / 1000;
}

double milliseconds_since(Clock::time_point start) {
    return to_microsecond(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
}

double median_milliseconds(std::uint32_t repeat, const std::function<void()>& frame) {
    std::vector<double> times(repeat);
    for (double& time : times) {
        const Clock::time_point start = Clock::now();
        frame();
        time = milliseconds_since(start);
    }
    std::ranges::sort(times);
    return to_microsecond((times[(repeat - 1) / 2] + times[repeat / 2]) / 2);
}

} // namespace tessera::cli
