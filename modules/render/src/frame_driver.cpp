#include "frame_driver.hpp"

#include "instances.hpp"

#include <fmt/format.h>

namespace tessera::render {

void add_times(std::vector<graph::PassTime>& totals, const graph::Submission& submission) {
    for (const graph::PassTime& pass : submission.pass_times()) {
        const auto total = std::ranges::find(totals, pass.name, &graph::PassTime::name);
        if (total == totals.end()) {
            totals.push_back(pass);
        } else {
            total->milliseconds += pass.milliseconds;
        }
    }
}

FrameDriver::FrameDriver(const RendererDesc& desc)
    : store(std::make_shared<Store>(gpu::Device(desc.device), desc.anisotropy)),
      resources(store),
      graph(store->device),
      downloader_(store->device) {}

void FrameDriver::check(const Target::Impl& target, const RenderSettings& settings) const {
    store->check_owns(*target.store, "target");
    check(settings);
}

void FrameDriver::check(const RenderSettings& settings) {
    if (settings.samples && (*settings.samples == 0 || *settings.samples > max_samples)) {
        throw Error(fmt::format("the number of samples must be from 1 to {}", max_samples));
    }
    if (settings.shadow_map_size && (*settings.shadow_map_size < 64 || *settings.shadow_map_size > 8192)) {
        throw Error("shadow_map_size must be from 64 to 8192");
    }
}

graph::Submission FrameDriver::submit_graph(const Frame& frame, FrameStats* stats, bool timed,
                                            const Build& build) {
    const graph::Submission uploads = flush_scene(*store, frame, stats != nullptr);
    try {
        const SceneBuffers scene = import_scene(graph, *store, resources.geometries, frame);
        capacities.expect(List::slots, scene.instance_count / 2);
        build(scene, store->bins.live());
    } catch (...) {
        graph.discard();
        throw;
    }
    graph::Submission drawing = graph.submit(timed || stats != nullptr);
    if (stats != nullptr) {
        add_times(stats->passes, uploads);
        add_times(stats->passes, drawing);
    }
    return drawing;
}

PassContext FrameDriver::make_context(const SceneBuffers& scene, const LiveBins& bins,
                                      const RenderSettings& settings) {
    const auto counter_count =
        static_cast<std::uint32_t>(32 + 6 * bins.size() + (bins.empty() ? 0 : bins.back().first));
    return {graph, *store, scene, settings, capacities, bins, Counters(graph, counter_count)};
}

void FrameDriver::submit_sample(Target::Impl& target, const Frame& frame, std::uint32_t sample,
                                std::uint32_t sample_count, FrameStats* stats) {
    std::vector<CounterReport> reports;
    const auto build = [&](const SceneBuffers& scene, const LiveBins& bins) {
        const graph::ImageId image = graph.import(target.image);
        const auto covers_all = [&](const View& view) {
            return to_pixels(view.viewport, target.desc.size).size == target.desc.size;
        };
        // The quick first step of a refinement clears for its samples too, and shows until they do.
        const bool starts = sample == 0 && target.refinement_step == 0;
        if (starts && std::ranges::none_of(frame.views, covers_all)) {
            graph.clear(image, vec4(0));
        }
        for (std::size_t index = 0; index < frame.views.size(); ++index) {
            const PixelRect rect = to_pixels(frame.views[index].viewport, target.desc.size);
            if (rect.size.x == 0 || rect.size.y == 0) {
                continue;
            }
            PassContext context = make_context(scene, bins, frame.settings);
            context.statistics = stats != nullptr;
            const ViewJob job{std::span(&frame.views[index], 1),
                              frame.lighting,
                              rect.size,
                              {image, rect.offset, target.desc.format},
                              sample,
                              sample_count,
                              static_cast<float>(target.time),
                              target.shows_progress};
            add_view_passes(context, job, target.histories[index]);
            reports.push_back(context.counters.read_back(graph));
        }
    };
    target.last_submission = submit_graph(frame, stats, target.timed, build);
    for (CounterReport& report : reports) {
        if (stats != nullptr && sample == 0) {
            stats->triangles_compute += report.triangles(CounterRole::Triangles::compute);
            stats->triangles_hardware += report.triangles(CounterRole::Triangles::hardware);
        }
        unsettled_.push_back(std::move(report));
    }
}

bool FrameDriver::settle(bool wait) {
    bool fitted = true;
    while (!unsettled_.empty() && (wait || unsettled_.front().values.is_ready())) {
        const CounterReport report = std::move(unsettled_.front());
        unsettled_.pop_front();
        fitted = report.settle(capacities) && fitted;
    }
    return fitted;
}

bool FrameDriver::settle_earlier(bool wait) {
    const bool fitted = settle(wait);
    if (!fitted) {
        store->device.log()(Severity::warning,
                            "a frame that was not waited for outgrew a list on the GPU and "
                            "lacked some geometry; the list has grown");
        ++store->version; // cached shadow maps may be incomplete
    }
    return fitted;
}

bool FrameDriver::attempt(std::uint32_t sample_count, bool wait,
                          const std::function<void(std::uint32_t)>& submit) {
    for (std::uint32_t sample = 0; sample < sample_count; ++sample) {
        submit(sample);
        if (wait && !settle(sample == 0 || sample + 1 == sample_count)) {
            settle(true);
            ++store->version;
            return false;
        }
    }
    return true;
}

std::pair<std::uint64_t, std::uint64_t> FrameDriver::load_of(const Frame& frame) const {
    return {store->geometries.live_words(),
            frame.packet.draws.size() + (frame.instances != nullptr ? frame.instances->size() : 0)};
}

void FrameDriver::leave_headroom(const Target::Impl& target) {
    const std::uint64_t pixels = std::uint64_t{target.desc.size.x} * target.desc.size.y;
    const std::uint64_t clusters = std::min<std::uint64_t>(store->geometries.live_words() / 256, 1U << 19U);
    capacities.expect(List::slots, clusters);
    capacities.expect(List::shadow_slots, clusters);
    capacities.expect(List::queued_triangles, pixels / 8);
    capacities.expect(List::layers, pixels * 2 / 3);
}

bool FrameDriver::has_grown(const Target::Impl& target, const Frame& frame) const {
    const auto grew = [](std::uint64_t now, std::uint64_t before) { return now > before + before / 4; };
    const auto [words, instances] = load_of(frame);
    return !target.proven_load || grew(words, target.proven_load->first) ||
           grew(instances, target.proven_load->second);
}

void FrameDriver::draw(Target::Impl& target, const Frame& frame, std::uint32_t default_samples, bool wait,
                       FrameStats* stats) {
    check(target, frame.settings);
    target.refinement_step = 0;
    target.shows_progress = target.timed = false;
    if (!wait) {
        leave_headroom(target);
    }
    wait = wait || has_grown(target, frame);
    wait = !settle_earlier(wait) || wait;

    target.time += frame.packet.time_step;
    target.histories.resize(frame.views.size());
    const std::vector<ViewHistory> before = target.histories;
    try {
        const std::uint32_t count = frame.settings.samples.value_or(default_samples);
        while (!attempt(count, wait,
                        [&](std::uint32_t sample) { submit_sample(target, frame, sample, count, stats); })) {
            target.histories = before;
            if (stats != nullptr) {
                *stats = {};
            }
        }
    } catch (...) {
        target.histories.clear(); // they describe passes that never ran
        unsettled_.clear();
        throw;
    }
    if (wait) {
        target.proven_load = load_of(frame);
    }
    target.update_texture(store->uploads);
}

} // namespace tessera::render
