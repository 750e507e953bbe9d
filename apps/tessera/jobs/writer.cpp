#include "jobs/writer.hpp"

#include "tessera/core/parallel.hpp"

#include <utility>

namespace tessera::cli {

std::string error_of(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const std::bad_alloc&) {
        return "out of memory";
    } catch (const std::exception& error) {
        return error.what();
    }
}

void Writer::add(Load load) {
    constexpr std::uint64_t max_pixels = 1U << 25U;
    constexpr std::size_t max_loads = 16;
    while (!under_way_.empty() &&
           (pixels_ + load.pixels > max_pixels || under_way_.size() == max_loads ||
            under_way_.front().first.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
        wait_for_oldest();
    }
    const auto run =
        [this](Load own,
               const std::shared_future<void> previous) { // NOLINT(performance-unnecessary-value-param):
                                                          // both must go when it ends
            std::vector<std::string> errors(own.tasks.size());
            parallel_for(errors.size(), [&](std::size_t index) {
                errors[index] = error_of(std::exchange(own.tasks[index].write, {}));
            });
            if (previous.valid()) {
                previous.get();
            }
            for (std::size_t index = 0; index < errors.size(); ++index) {
                if (std::string& error = own.tasks[index].job->error; error.empty()) {
                    error = std::move(errors[index]);
                }
            }
            for (const std::shared_ptr<Job>& job : own.finished) {
                report_(*job);
            }
        };
    const std::uint64_t pixels = load.pixels;
    pixels_ += pixels;
    under_way_.emplace_back(
        std::async(std::launch::async, run, std::move(load),
                   under_way_.empty() ? std::shared_future<void>() : under_way_.back().first),
        pixels);
}

void Writer::wait_for_oldest() {
    const auto [done, pixels] = std::move(under_way_.front());
    under_way_.pop_front();
    pixels_ -= pixels;
    done.get();
}

void Writer::finish() {
    while (!under_way_.empty()) {
        wait_for_oldest();
    }
}

} // namespace tessera::cli
