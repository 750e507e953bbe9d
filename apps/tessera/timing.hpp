#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

/// The times that --stats reports, in milliseconds and rounded to the microsecond.
namespace tessera::cli {

using Clock = std::chrono::steady_clock;

[[nodiscard]] double to_microsecond(double milliseconds);
[[nodiscard]] double milliseconds_since(Clock::time_point start);
/// The median of `repeat` calls, which is at least one.
[[nodiscard]] double median_milliseconds(std::uint32_t repeat, const std::function<void()>& frame);

} // namespace tessera::cli
