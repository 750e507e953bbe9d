#pragma once

#include <chrono>
#include <cstdint>

namespace tessera::app {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Pictures in a second, averaged over half of one.
class RateMeter {
public:
    /// Returns whether there is a new rate.
    bool count(bool drew) {
        pictures_ += drew ? 1 : 0;
        const double seconds = seconds_since(start_);
        if (seconds < 0.5) {
            return false;
        }
        rate_ = pictures_ / seconds;
        pictures_ = 0;
        start_ = Clock::now();
        return true;
    }

    [[nodiscard]] double rate() const { return rate_; }

private:
    Clock::time_point start_ = Clock::now();
    std::uint32_t pictures_ = 0;
    double rate_ = 0;
};

} // namespace tessera::app
