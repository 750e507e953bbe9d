#include "batch/reporter.hpp"

#include "jobs/outputs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

namespace tessera::cli {
namespace {

using Json = nlohmann::ordered_json;

void add_files(const Outputs& outputs, Json& object) {
    constexpr std::array keys{"output", "depth", "ids", "normals"};
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (const std::filesystem::path& path = *outputs.all()[index]; !path.empty()) {
            object[keys[index]] = path.string();
        }
    }
}

/// With the keys and the values that would ask for it in a job.
void add_camera(const Viewpoint& viewpoint, uvec2 size, Json& object) {
    if (viewpoint.projection.ortho_height > 0) {
        object["ortho"] = viewpoint.projection.ortho_height;
    } else {
        const Intrinsics lens = viewpoint.projection.intrinsics(size);
        object["intrinsics"] = {lens.fx, lens.fy, lens.cx, lens.cy};
    }
    const dmat4 pose = viewpoint.pose();
    Json& rows = object["pose"];
    for (int row = 0; row < 4; ++row) {
        rows.push_back({pose[0][row], pose[1][row], pose[2][row], pose[3][row]});
    }
}

Json describe(const Job& job) {
    const RenderOptions& options = job.options;
    Json line{{"job", job.number},
              {"status", !job.error.empty() ? "error" : (job.skipped ? "skipped" : "ok")}};
    if (!options.input.empty()) {
        line["input"] = options.input.string();
    }
    add_files(options.outputs, line);
    if (!job.error.empty()) {
        line["error"] = job.error;
        return line;
    }
    for (std::uint32_t view = 0; view < job.viewpoints.size(); ++view) {
        Json& object = options.turntable ? line["views"].emplace_back() : line;
        add_files(outputs_of(options, view), object);
        add_camera(job.viewpoints[view], options.size, object);
    }
    return line;
}

} // namespace

Reporter::Reporter(std::size_t job_count)
    : job_count_(job_count), has_bar_(isatty(STDERR_FILENO) != 0 && job_count > 0) {
    draw_bar();
}

Reporter::~Reporter() {
    erase_bar();
}

void Reporter::report(const Job& job) {
    // Escaping all but ASCII keeps a file's text from commanding a terminal.
    const std::string line = describe(job).dump(-1, ' ', true, Json::error_handler_t::replace);
    if (!job.error.empty()) {
        log(Severity::error, job.error);
    }
    const std::scoped_lock lock(mutex_);
    ++done_;
    skipped_ += job.skipped ? 1 : 0;
    failed_ += job.error.empty() ? 0 : 1;
    erase_bar();
    if (std::puts(line.c_str()) == EOF || std::fflush(stdout) != 0) {
        throw Error("cannot write to standard output: " + std::generic_category().message(errno));
    }
    draw_bar();
}

void Reporter::log(Severity severity, std::string_view message) {
    const std::scoped_lock lock(mutex_);
    erase_bar();
    log_to_stderr(severity, message);
    draw_bar();
}

void Reporter::erase_bar() const {
    std::fputs(has_bar_ ? "\r\x1b[K" : "", stderr);
}

/// The cursor goes back to the start, so that a message from elsewhere writes over the bar.
void Reporter::draw_bar() {
    if (!has_bar_) {
        return;
    }
    constexpr std::size_t width = 24;
    std::string bar =
        fmt::format("[{:<{}}] {}/{}", std::string(width * done_ / job_count_, '#'), width, done_, job_count_);
    bar += failed_ > 0 ? fmt::format(", {} failed", failed_) : "";
    if (done_ > skipped_) {
        const double each = milliseconds_since(start_) / 1000 / static_cast<double>(done_ - skipped_);
        const auto left = static_cast<std::uint64_t>(each * static_cast<double>(job_count_ - done_));
        bar += fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
    }
    fmt::print(stderr, "{}\r", bar);
}

} // namespace tessera::cli
