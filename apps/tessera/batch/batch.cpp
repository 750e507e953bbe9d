#include "batch/jobs_file.hpp"
#include "batch/plan.hpp"
#include "batch/reporter.hpp"
#include "batch/thumbnails.hpp"
#include "interruption.hpp"
#include "jobs/runner.hpp"

#include <fmt/format.h>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// The jobs that come next, whose files load while earlier ones are drawn.
class Lookahead {
public:
    Lookahead(const Plan& plan, Studio& studio) : plan_(plan), studio_(studio) {}

    Job take() {
        constexpr std::size_t max_jobs = 1024;
        constexpr std::size_t max_changes = 4; // each may be a model that waits in memory
        while (next_ < plan_.count() && jobs_.size() < max_jobs && changes_ < max_changes) {
            Job job = plan_.job(next_++);
            const bool changes = job.is_work() && (job.options.input != last_input_ ||
                                                   job.options.environment != last_environment_);
            if (changes) {
                studio_.prefetch(job.options);
                last_input_ = job.options.input;
                last_environment_ = job.options.environment;
                ++changes_;
            }
            jobs_.emplace_back(std::move(job), changes);
        }
        auto [job, changes] = std::move(jobs_.front());
        jobs_.pop_front();
        if (changes) {
            --changes_;
            studio_.tidy(
                [&](const fs::path& file) { return plan_.is_needed(file, next_ - jobs_.size() - 1); });
        }
        return std::move(job);
    }

private:
    const Plan& plan_;
    Studio& studio_;
    std::deque<std::pair<Job, bool>> jobs_; ///< and whether each reads other files than the one before
    std::size_t next_ = 0;
    std::size_t changes_ = 0;
    fs::path last_input_;
    fs::path last_environment_;
};

void make_folder(const fs::path& folder) {
    if (std::error_code error; !folder.empty() && !fs::create_directories(folder, error) && error) {
        throw Error(fmt::format("{}: cannot create the folder: {}", folder.string(), error.message()));
    }
}

/// Returns the errors by the job's number.
std::map<std::size_t, std::string> run_plan(const Plan& plan, const BatchOptions& options) {
    std::map<std::size_t, std::string> errors;
    Reporter reporter(plan.count());
    gpu::DeviceDesc device = options.defaults.device;
    device.log = [&](Severity severity, std::string_view message) { reporter.log(severity, message); };
    Studio studio(device);
    const auto report = [&](const Job& job) {
        reporter.report(job);
        if (!job.error.empty()) {
            errors[job.number] = job.error;
        }
    };
    Runner runner(studio, report, options.resume);
    Lookahead upcoming(plan, studio);
    for (std::size_t index = 0; index < plan.count() && interruption() == 0; ++index) {
        Job job = upcoming.take();
        if (job.is_work()) {
            job.error = error_of([&] {
                for (const fs::path* file : job.options.outputs.all()) {
                    make_folder(file->parent_path());
                }
            });
        }
        runner.add(std::move(job));
    }
    runner.finish();
    if (reporter.done() < plan.count()) {
        reporter.log(Severity::notice, fmt::format("stopped after {} of {} jobs; --resume does the rest",
                                                   reporter.done(), plan.count()));
    } else if (!errors.empty()) {
        reporter.log(Severity::notice, fmt::format("{} of {} jobs failed", errors.size(), plan.count()));
    }
    return errors;
}

} // namespace

int batch(const BatchOptions& options) {
    std::optional<Thumbnails> thumbnails;
    if (fs::is_directory(options.source)) {
        thumbnails.emplace(options);
        make_folder(options.folder);
    }
    const Plan plan(thumbnails ? thumbnails->jobs() : read_jobs(options.source, options.defaults), options);
    defer_interruptions();
    const std::map<std::size_t, std::string> errors = run_plan(plan, options);
    if (thumbnails) {
        // Every shard writes the same page, so none may add what only it knows.
        thumbnails->write_contact_sheet(options.shard.count == 1 ? errors : decltype(errors)());
    }
    return interruption() != 0 ? interruption() : (errors.empty() ? 0 : 1);
}

} // namespace tessera::cli
