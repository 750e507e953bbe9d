#include "passes/raster.hpp"

#include "shared/shading.h"

namespace tessera::render {
namespace {

using graph::BufferId;
using graph::Recorder;

/// The hardware draws one view at a time, and has none of the subgroup operations that blended layers need.
bool suits_hardware(const Candidates& candidates, const RasterJob& job) {
    return !candidates.for_shadows() && !job.layers && candidates.views.count() == 1;
}

constexpr std::uint32_t strip_groups = 1U << shader::strip_group_bits;

/// See RasterArguments::queue.
BufferId create_queue(graph::Graph& graph, std::uint32_t capacity, bool in_strips) {
    const std::uint64_t items = capacity * (sizeof(shader::ScreenTriangle) + 12);
    const std::uint64_t lists = in_strips ? strip_groups * shader::lists_in_strip * 4 : 0;
    const BufferId queue = graph.create_buffer("triangle queue", items + lists);
    if (in_strips) {
        graph.add_pass("clear strips").uses(queue, graph::copy_destination).run([=](const Recorder& pass) {
            vkCmdFillBuffer(pass.handle(), pass.buffer(queue).handle(), items, lists, shader::no_index);
        });
    }
    return queue;
}

/// A viewport as large as the guard band, around the middle of a view that has no attachments.
void draw_queue(const Recorder& pass, const shader::View& view, BufferId counters, std::uint32_t counter) {
    const VkRect2D area{
        .extent = {static_cast<std::uint32_t>(view.size.x), static_cast<std::uint32_t>(view.size.y)}};
    const vec2 corner = -view.first_pixel - view.guard_band;
    const auto side = static_cast<float>(2 * view.guard_band);
    const VkViewport viewport{corner.x, corner.y, side, side, 0, 1};
    const VkRenderingInfo rendering{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, .layerCount = 1};
    vkCmdBeginRendering(pass.handle(), &rendering);
    vkCmdSetViewport(pass.handle(), 0, 1, &viewport);
    vkCmdSetScissor(pass.handle(), 0, 1, &area);
    vkCmdDrawIndirect(pass.handle(), pass.buffer(counters).handle(), Counters::launch_offset(counter), 1, 0);
    vkCmdEndRendering(pass.handle());
}

/// What the three passes of one run share.
class RasterRun {
public:
    RasterRun(PassContext& context, const Candidates& candidates, const RasterJob& job, std::uint32_t list,
              std::uint32_t list_counter, bool hardware)
        : scene_(context.scene),
          views_(candidates.views.buffer),
          slots_(candidates.slots),
          lists_(candidates.lists),
          target_(job.target),
          layers_(job.layers),
          counters_(context.counters.buffer()),
          list_offset_(std::uint64_t{list} * candidates.capacity * 4),
          in_strips_(!hardware && context.store.device.is_cpu()) {
        const std::uint32_t capacity = context.capacities[List::queued_triangles];
        queue_ = create_queue(context.graph, capacity, in_strips_);
        fixed_ = {.cluster_counter = list_counter,
                  .first_counter = context.counters.add({List::queued_triangles, capacity}),
                  .layer_counter = job.layer_counter,
                  .queue_capacity = capacity,
                  .layer_capacity = context.capacities[List::layers],
                  .bin = job.mask ? job.mask->first : 0};
        context.counters.add({List::queued_triangles, capacity,
                              hardware ? CounterRole::Triangles::hardware : CounterRole::Triangles::compute});
    }

    [[nodiscard]] BufferId counters() const { return counters_; }
    [[nodiscard]] bool in_strips() const { return in_strips_; }
    [[nodiscard]] BufferId queue() const { return queue_; }
    [[nodiscard]] std::uint32_t counter(std::uint32_t which) const { return fixed_.first_counter + which; }

    [[nodiscard]] graph::Pass declare(const graph::Pass& pass) const {
        return pass.reads(views_, slots_, lists_, target_)
            .modifies(layers_ ? layers_ : target_, counters_)
            .uses(counters_, graph::indirect_arguments);
    }

    [[nodiscard]] shader::RasterArguments arguments(const Recorder& pass) const {
        shader::RasterArguments arguments = fixed_;
        arguments.scene = scene_.addresses(pass);
        arguments.views = pass.address(views_);
        arguments.slots = pass.address(slots_);
        arguments.clusters = pass.address(lists_) + list_offset_;
        arguments.queue = pass.address(queue_);
        arguments.target = pass.address(target_);
        arguments.layers = pass.address(layers_);
        arguments.counters = pass.address(counters_);
        return arguments;
    }

    /// Runs a kernel over the items of a counter.
    [[nodiscard]] std::function<void(const Recorder&)> launch(const gpu::Pipeline& kernel,
                                                              std::uint32_t counter) const {
        return [run = *this, kernel, counter](const Recorder& pass) {
            pass.dispatch_indirect(kernel, run.arguments(pass), run.counters_,
                                   Counters::launch_offset(counter));
        };
    }

    [[nodiscard]] std::function<void(const Recorder&)> launch_bands(const gpu::Pipeline& kernel) const {
        if (!in_strips_) {
            return launch(kernel, counter(shader::queue_counter));
        }
        return [run = *this, kernel](const Recorder& pass) {
            pass.dispatch(kernel, run.arguments(pass), {strip_groups, 1, 1});
        };
    }

private:
    SceneBuffers scene_;
    BufferId views_;
    BufferId slots_;
    BufferId lists_;
    BufferId target_;
    BufferId layers_;
    BufferId counters_;
    BufferId queue_;
    std::uint64_t list_offset_;
    bool in_strips_;
    shader::RasterArguments fixed_{};
};

} // namespace

std::uint32_t hardware_routing(const PassContext& context) {
    const RasterMode mode = context.settings.raster;
    const bool mixes = mode == RasterMode::mixed ||
                       (mode == RasterMode::automatic && context.store.device.info().has_strong_rasteriser);
    return when(mixes, shader::raster_large_in_hardware) |
           when(mode == RasterMode::hardware,
                shader::raster_large_in_hardware | shader::raster_small_in_hardware);
}

void add_raster_passes(PassContext& context, const Candidates& candidates, const RasterJob& job,
                       std::uint32_t list, std::uint32_t list_counter) {
    const std::uint32_t to_hardware = when(suits_hardware(candidates, job), hardware_routing(context));
    const bool hardware = to_hardware != 0;
    const std::uint32_t routing = to_hardware | when(candidates.for_shadows(), shader::raster_depth_only) |
                                  when(static_cast<bool>(job.layers), shader::raster_blended);
    const std::uint32_t options =
        routing | when(job.mask.has_value(), shader::raster_masked) |
        when(context.statistics && !candidates.for_shadows(), shader::raster_statistics);
    Program& program = job.mask ? *job.mask->second.program : *context.store.built_in;
    const std::uint32_t tested =
        shader::feature_maps | when(candidates.for_shadows(), shader::feature_transmission);
    const std::uint32_t attributes = context.store.geometries.kernel_features();
    const std::uint32_t quads = attributes & shader::vertex_quads << shader::feature_attribute_shift;
    const std::uint32_t features = job.mask ? (job.mask->second.features & tested) | attributes : quads;
    const RasterRun run(context, candidates, job, list, list_counter, hardware);

    run.declare(context.add_scene_pass(candidates.pass_name("small triangles")))
        .writes(run.queue())
        .reads(run.in_strips() ? run.queue() : BufferId{})
        .run(
            run.launch(program.pipeline("visibility/raster_clusters.comp", options, features), list_counter));
    run.declare(context.add_scene_pass(candidates.pass_name("clip triangles")))
        .modifies(run.queue())
        .run(run.launch(context.store.built_in->pipeline("visibility/raster_clip.comp", routing, quads),
                        run.counter(shader::clip_counter)));

    if (!hardware) {
        run.declare(context.add_scene_pass(candidates.pass_name("large triangles")))
            .reads(run.queue())
            .run(run.launch_bands(program.pipeline("visibility/raster_bands.comp", options, features)));
        return;
    }
    const gpu::Pipeline pipeline =
        program.pipeline("visibility/raster_hardware.frag", options & shader::raster_masked, features);
    run.declare(context.add_scene_pass("hardware triangles", graph::Shaders::graphics))
        .reads(run.queue())
        .run([=, view = candidates.views.records.front()](const Recorder& pass) {
            pass.bind(pipeline, run.arguments(pass));
            draw_queue(pass, view, run.counters(), run.counter(shader::queue_counter));
        });
}

} // namespace tessera::render
