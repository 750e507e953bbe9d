#include "jobs/runner.hpp"

#include "interruption.hpp"
#include "jobs/outputs.hpp"
#include "map.hpp"
#include "map_staging.hpp"
#include "tessera/assets/data_image.hpp"

#include <utility>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_waiting = 256;

std::uint64_t pixels_of(uvec2 size) {
    return std::uint64_t{size.x} * size.y;
}

/// A task that only fails. Errors reach a job this way, because other threads may be working on it.
Writer::Task failure(const std::shared_ptr<Job>& job, const std::string& message) {
    const std::string input = job->options.input.string();
    return {job, [message = message.find(input) == std::string::npos ? input + ": " + message : message] {
                throw Error(message);
            }};
}

} // namespace

std::string Runner::attempt(const std::function<void()>& work) {
    return error_of([&] {
        try {
            work();
        } catch (const gpu::DeviceError&) {
            device_failed_ = true;
            throw;
        }
    });
}

Stage* Runner::prepare(const RenderOptions& options) {
    if (!stage_ || !share_a_stage(staged_, options)) {
        stage_.reset();
        stage_ = studio_.make_stage(options);
        staged_ = options;
    }
    return stage_.get();
}

void Runner::add(Job job) {
    const bool is_work = job.is_work();
    if (is_work && (device_failed_ || !stage_ || !share_a_stage(staged_, job.options))) {
        flush();
    }
    if (is_work && std::exchange(device_failed_, false)) {
        writer_.finish();
        stage_.reset();
        studio_.restart();
    }
    if (is_work) {
        std::ignore = studio_.renderer(); // if no device starts, the run ends
    }
    const auto shared = std::make_shared<Job>(std::move(job));
    if (is_work) {
        const std::string error =
            attempt([&] { is_tile_map(shared->options.input) ? add_map(shared) : add_views(shared); });
        if (!error.empty()) {
            load_.tasks.push_back(failure(shared, error));
        }
    }
    load_.finished.push_back(shared);
    if (load_.finished.size() >= max_waiting || (shots_.empty() ? is_work : is_full())) {
        flush();
    }
}

bool Runner::is_full() const {
    // Enough to keep a GPU busy, and on a CPU few enough to show progress and to stop soon.
    const bool on_cpu = studio_.renderer().device().is_cpu();
    return shots_.size() >= max_waiting ||
           shots_.size() * pixels_of(staged_.size) >= (on_cpu ? 1U << 19U : 1U << 23U);
}

void Runner::add_map(const std::shared_ptr<Job>& job) {
    const RenderOptions& options = job->options;
    MapPicture picture(studio_.renderer(), load_map(options.input, options.asset_root), options);
    picture.draw();
    Image image = picture.read();
    load_.pixels += pixels_of(image.size);
    load_.tasks.push_back(
        {job, [image = std::move(image), path = options.outputs.color] { save_image(image, path); }});
}

void Runner::add_views(const std::shared_ptr<Job>& job) {
    const RenderOptions& options = job->options;
    if (prepare(options) == nullptr) {
        return;
    }
    job->viewpoints = stage_->viewpoints(options);
    for (std::uint32_t view = 0; view < job->viewpoints.size() && interruption() == 0; ++view) {
        const auto is_there = [&](const fs::path* file) { return is_written(*file, options.input); };
        // The first view brings the table of ids with it.
        if (resume_ && view > 0 && std::ranges::all_of(outputs_of(options, view).all(), is_there)) {
            continue;
        }
        if (is_full()) {
            flush();
        }
        shots_.push_back({job, view});
    }
}

void Runner::draw(std::span<const Shot> shots) {
    std::vector<Viewpoint> viewpoints;
    viewpoints.reserve(shots.size());
    for (const Shot& shot : shots) {
        viewpoints.push_back(shot.job->viewpoints[shot.view]);
    }
    const std::vector<Capture> captures =
        stage_->scene.capture(viewpoints, capture_desc(staged_), staged_.background);
    const auto names = std::make_shared<std::map<std::uint32_t, std::string>>();
    if (!staged_.outputs.ids.empty()) {
        *names = stage_->scene.id_names();
    }
    for (std::size_t index = 0; index < shots.size(); ++index) {
        const auto write = [shot = shots[index], capture = captures[index], names] {
            const RenderOptions& options = shot.job->options;
            save(capture, outputs_of(options, shot.view));
            if (shot.view == 0 && !options.outputs.ids.empty()) {
                save_id_names(*names, id_table_of(options));
            }
        };
        load_.tasks.push_back({shots[index].job, write});
        load_.pixels += pixels_of(staged_.size);
    }
}

void Runner::draw_or_fail(std::span<const Shot> shots) {
    const std::string error = shots.empty() ? "" : attempt([&] { draw(shots); });
    for (std::size_t index = 0; index < shots.size() && !error.empty(); ++index) {
        if (shots.size() > 1 && !device_failed_) {
            draw_or_fail(shots.subspan(index, 1)); // one job's camera must not fail the others
        } else {
            load_.tasks.push_back(failure(shots[index].job, error));
        }
    }
}

void Runner::flush() {
    if (interruption() != 0) {
        shots_.clear();
        load_ = {};
    }
    draw_or_fail(std::exchange(shots_, {}));
    if (!load_.tasks.empty() || !load_.finished.empty()) {
        writer_.add(std::exchange(load_, {}));
    }
}

void Runner::finish() {
    flush();
    writer_.finish();
}

} // namespace tessera::cli
