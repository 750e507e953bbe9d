#include "interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace tessera::cli {
namespace {

using Clock = std::chrono::steady_clock;

// A signal's handler can reach nothing but globals.
std::atomic<int> noted_status = 0;
std::atomic<Clock::time_point> noted_at = Clock::time_point::max();

void note(int number) {
    if (noted_status.exchange(128 + number) == 0) {
        noted_at = Clock::now();
    } else if (Clock::now() - std::chrono::milliseconds(200) >
               noted_at.load()) { // `timeout` sends two at once
        std::_Exit(noted_status);
    }
}

} // namespace

void defer_interruptions() {
    std::signal(SIGINT, note);
    std::signal(SIGTERM, note);
    std::signal(SIGPIPE, SIG_IGN); // printing then fails instead
}

int interruption() {
    return noted_status;
}

} // namespace tessera::cli
