#include "instances.hpp"
#include "passes/pick.hpp"
#include "target.hpp"

#include <fmt/format.h>

#include <deque>

namespace tessera {
namespace {

using render::CounterReport;
using render::CounterRole;

void check(const RenderSettings& settings) {
    if (settings.samples && (*settings.samples == 0 || *settings.samples > max_samples)) {
        throw Error(fmt::format("the number of samples must be from 1 to {}", max_samples));
    }
    if (settings.shadow_map_size && (*settings.shadow_map_size < 64 || *settings.shadow_map_size > 8192)) {
        throw Error("shadow_map_size must be from 64 to 8192");
    }
}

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

/// Holds the programs to a deadline for as long as it lives.
class CompileDeadline {
public:
    CompileDeadline(render::Store& store, const RefineOptions& options) : store_(store) {
        store.flush(false); // uploads cannot be abandoned halfway, so they go first
        set(options.deadline);
    }
    ~CompileDeadline() { set({}); }
    CompileDeadline(const CompileDeadline&) = delete;
    CompileDeadline& operator=(const CompileDeadline&) = delete;

private:
    void set(std::optional<std::chrono::steady_clock::time_point> deadline) {
        store_.built_in->set_deadline(deadline);
        for (const auto& [number, bin] : store_.bins.live()) {
            bin.program->set_deadline(deadline);
        }
    }

    render::Store& store_;
};

} // namespace

struct Renderer::Impl {
    using Bins = std::vector<std::pair<std::uint32_t, render::Bin>>;

    explicit Impl(const RendererDesc& desc)
        : store(std::make_shared<render::Store>(gpu::Device(desc.device), desc.anisotropy)),
          resources(store),
          graph(store->device) {}

    /// Builds and submits one graph. `build(scene, bins)` adds the passes.
    template <typename Build>
    graph::Submission submit_graph(const Frame& frame, FrameStats* stats, bool timed, const Build& build) {
        const graph::Submission uploads = render::flush_scene(*store, frame, stats != nullptr);
        try {
            const render::SceneBuffers scene =
                render::import_scene(graph, *store, resources.geometries, frame);
            capacities.expect(render::List::slots, scene.instance_count / 2);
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

    render::PassContext make_context(const render::SceneBuffers& scene, const Bins& bins,
                                     const RenderSettings& settings) {
        const auto counter_count =
            static_cast<std::uint32_t>(32 + 6 * bins.size() + (bins.empty() ? 0 : bins.back().first));
        return {graph, *store, scene, settings, capacities, bins, render::Counters(graph, counter_count)};
    }

    /// Submits one sample of every view, and returns their counters.
    std::vector<CounterReport> submit_sample(Target::Impl& target, const Frame& frame, std::uint32_t sample,
                                             std::uint32_t sample_count, FrameStats* stats) {
        std::vector<CounterReport> reports;
        const auto build = [&](const auto& scene, const Bins& bins) {
            const graph::ImageId image = graph.import(target.image);
            const auto covers_all = [&](const View& view) {
                return render::to_pixels(view.viewport, target.desc.size).size == target.desc.size;
            };
            // The quick first step of a refinement clears for its samples too, and shows until they do.
            const bool starts = sample == 0 && target.refinement_step == 0;
            if (starts && std::ranges::none_of(frame.views, covers_all)) {
                graph.clear(image, vec4(0));
            }
            for (std::size_t index = 0; index < frame.views.size(); ++index) {
                const render::PixelRect rect =
                    render::to_pixels(frame.views[index].viewport, target.desc.size);
                if (rect.size.x == 0 || rect.size.y == 0) {
                    continue;
                }
                render::PassContext context = make_context(scene, bins, frame.settings);
                context.statistics = stats != nullptr;
                const render::ViewJob job{frame.views[index],
                                          frame.lighting,
                                          rect,
                                          {image, rect.offset, target.desc.format},
                                          sample,
                                          sample_count,
                                          static_cast<float>(target.time),
                                          target.shows_progress};
                render::add_view_passes(context, job, target.histories[index]);
                reports.push_back(context.counters.read_back(graph));
            }
        };
        target.last_submission = submit_graph(frame, stats, target.timed, build);
        if (stats != nullptr) {
            for (const CounterReport& report :
                 sample == 0 ? std::span(reports) : std::span<CounterReport>()) {
                stats->triangles_compute += report.triangles(CounterRole::Triangles::compute);
                stats->triangles_hardware += report.triangles(CounterRole::Triangles::hardware);
            }
        }
        return reports;
    }

    /// Looks at the counters of finished frames, or of all. Returns whether everything in them had fitted.
    bool settle(bool wait) {
        bool fitted = true;
        while (!unsettled.empty() && (wait || unsettled.front().values.is_ready())) {
            const CounterReport report = std::move(unsettled.front());
            unsettled.pop_front();
            fitted = report.settle(capacities) && fitted;
        }
        return fitted;
    }

    /// Submits all samples of a frame. If waiting, returns whether they fitted, and gives up at once if not.
    bool attempt(Target::Impl& target, const Frame& frame, std::uint32_t sample_count, bool wait,
                 FrameStats* stats) {
        for (std::uint32_t sample = 0; sample < sample_count; ++sample) {
            std::ranges::move(submit_sample(target, frame, sample, sample_count, stats),
                              std::back_inserter(unsettled));
            if (wait && !settle(sample == 0 || sample + 1 == sample_count)) {
                settle(true);
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> load_of(const Frame& frame) const {
        return {store->geometries.live_words(),
                frame.packet.draws.size() + (frame.instances != nullptr ? frame.instances->size() : 0)};
    }

    /// Whether the frame is so much larger than the last that fitted that it may not.
    [[nodiscard]] bool has_grown(const Target::Impl& target, const Frame& frame) const {
        const auto grew = [](std::uint64_t now, std::uint64_t before) { return now > before + before / 4; };
        const auto [words, instances] = load_of(frame);
        return !target.proven_load || grew(words, target.proven_load->first) ||
               grew(instances, target.proven_load->second);
    }

    void draw(Target::Impl& target, const Frame& frame, std::uint32_t default_samples, bool wait,
              FrameStats* stats = nullptr) {
        store->check_owns(*target.store, "target");
        check(frame.settings);
        target.refinement_step = 0;
        target.shows_progress = target.timed = false;
        wait = wait || has_grown(target, frame);
        if (!settle(wait)) {
            store->device.log()(Severity::warning,
                                "a frame that was not waited for outgrew a list on the GPU and "
                                "lacked some geometry; the list has grown");
            ++store->version; // cached shadow maps may be incomplete
            wait = true;
        }

        target.time += frame.packet.time_step;
        target.histories.resize(frame.views.size());
        const std::vector<render::ViewHistory> before = target.histories;
        try {
            while (!attempt(target, frame, frame.settings.samples.value_or(default_samples), wait, stats)) {
                target.histories = before;
                ++store->version;
                if (stats != nullptr) {
                    *stats = {};
                }
            }
        } catch (...) {
            target.histories.clear(); // they describe passes that never ran
            unsettled.clear();
            throw;
        }
        if (wait) {
            target.proven_load = load_of(frame);
        }
        target.update_texture(store->uploads);
    }

    bool confirm(Target::Impl& target) {
        const bool fitted = settle(true);
        if (!fitted) {
            ++store->version; // cached shadow maps may be incomplete
            target.refinement_step = 0;
        }
        return fitted;
    }

    /// Submits the next step of a refinement, unless a shader misses the deadline.
    bool submit_step(Target::Impl& target, const Frame& frame, const RefineOptions& options) {
        const std::uint32_t step = target.refinement_step;
        target.shows_progress = true;
        target.timed = options.timed;
        target.histories.resize(frame.views.size());
        for (render::ViewHistory& history : step == 1 ? target.histories : std::span<render::ViewHistory>()) {
            history.temporal = {}; // a still shares no history
        }
        const std::vector<render::ViewHistory> before = target.histories;
        try {
            const CompileDeadline deadline(*store, options);
            const std::uint32_t count = frame.settings.samples.value_or(samples_in_a_still);
            std::ranges::move(step == 0 ? submit_sample(target, frame, 0, 1, nullptr)
                                        : submit_sample(target, frame, step - 1, count, nullptr),
                              std::back_inserter(unsettled));
        } catch (const render::StillCompiling&) {
            target.histories = before;
            return false;
        } catch (...) {
            target.histories = before;
            throw;
        }
        ++target.refinement_step;
        return true;
    }

    Refinement refine(Target::Impl& target, const Frame& frame, const RefineOptions& options) {
        store->check_owns(*target.store, "target");
        check(frame.settings);
        target.time += frame.packet.time_step;
        confirm(target);
        if (target.refinement_step > frame.settings.samples.value_or(samples_in_a_still)) {
            return Refinement::finished;
        }
        const bool wait = store->device.info().kind != gpu::DeviceKind::cpu && has_grown(target, frame);
        do {
            if (!submit_step(target, frame, options)) {
                return Refinement::compiling;
            }
        } while (wait && !confirm(target));
        if (wait) {
            target.proven_load = load_of(frame);
        }
        target.update_texture(store->uploads);
        return Refinement::drawing;
    }

    std::shared_ptr<render::Store> store;
    Resources resources;
    graph::Graph graph;
    render::Capacities capacities;
    std::deque<CounterReport> unsettled;
};

Renderer::Renderer(const RendererDesc& desc) : impl_(std::make_unique<Impl>(desc)) {}

Renderer::~Renderer() = default;

const gpu::Device& Renderer::device() const {
    return impl_->store->device;
}

Resources& Renderer::resources() {
    return impl_->resources;
}

Image Renderer::render(const Frame& frame, const TargetDesc& desc) {
    const Target target(resources(), desc);
    impl_->draw(target.impl(), frame, samples_in_a_still, true);
    return read(target);
}

void Renderer::draw(Target& target, const Frame& frame) {
    impl_->draw(target.impl(), frame, 1, true);
}

void Renderer::submit(Target& target, const Frame& frame) {
    impl_->draw(target.impl(), frame, 1, false);
}

Refinement Renderer::refine(Target& target, const Frame& frame, const RefineOptions& options) {
    return impl_->refine(target.impl(), frame, options);
}

bool Renderer::confirm(Target& target) {
    return impl_->confirm(target.impl());
}

std::vector<graph::PassTime> Renderer::pass_times(const Target& target) {
    std::vector<graph::PassTime> times;
    add_times(times, target.impl().last_submission);
    return times;
}

FrameStats Renderer::measure(Target& target, const Frame& frame) {
    FrameStats stats;
    impl_->draw(target.impl(), frame, 1, true, &stats);
    return stats;
}

Image Renderer::read(const Target& target) {
    impl_->store->check_owns(*target.impl().store, "target");
    if (target.gpu_image().sync().last_use == 0) {
        throw Error("a target cannot be read before a frame is drawn into it");
    }
    const graph::Readback pixels = impl_->graph.read_back(impl_->graph.import(target.gpu_image()));
    impl_->graph.submit();
    const std::span<const std::byte> bytes = pixels.bytes();
    return {target.desc().size, target.desc().format, {bytes.begin(), bytes.end()}};
}

std::optional<Pick> Renderer::pick(const Frame& frame, uvec2 size, uvec2 pixel) {
    const auto from_the_top = std::views::reverse(frame.views);
    const auto view = std::ranges::find_if(from_the_top, [&](const View& candidate) {
        const render::PixelRect rect = render::to_pixels(candidate.viewport, size);
        return glm::all(
            glm::lessThan(pixel - rect.offset, rect.size)); // a pixel before the offset wraps round
    });
    if (view == from_the_top.end()) {
        return std::nullopt;
    }
    const render::PixelRect rect = render::to_pixels(view->viewport, size);
    RenderSettings settings;
    settings.lod = frame.settings.lod;
    render::PickQuery query;
    do {
        impl_->submit_graph(
            frame, nullptr, false, [&](const render::SceneBuffers& scene, const Impl::Bins& bins) {
                render::PassContext context = impl_->make_context(scene, bins, settings);
                query = render::add_pick_passes(context, view->viewpoint, rect.size, pixel - rect.offset);
            });
    } while (!query.counters.settle(impl_->capacities));
    return query.result();
}

} // namespace tessera
