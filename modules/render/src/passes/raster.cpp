#include "passes/raster.hpp"

#include "shared/shading.h"

namespace tessera::render {
namespace {

using graph::BufferId;
using graph::Recorder;

/// Compute is the faster at every size of triangle on the devices measured, so the hardware draws only when
/// asked to. It draws one view at a time, and has none of the subgroup operations that blended layers need.
bool uses_hardware(const PassContext& context, const Candidates& candidates, const RasterJob& job) {
    return context.settings.raster == RasterMode::hardware && !candidates.for_shadows() && !job.layers &&
           candidates.views.count() == 1;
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
          list_offset_(std::uint64_t{list} * candidates.capacity * 4) {
        const std::uint32_t capacity = context.capacities[List::queued_triangles];
        queue_ = context.graph.create_buffer("triangle queue",
                                             std::uint64_t{capacity} * (sizeof(shader::ScreenTriangle) + 4));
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
    shader::RasterArguments fixed_{};
};

} // namespace

void add_raster_passes(PassContext& context, const Candidates& candidates, const RasterJob& job,
                       std::uint32_t list, std::uint32_t list_counter) {
    const bool hardware = uses_hardware(context, candidates, job);
    const std::uint32_t routing = when(hardware, shader::raster_in_hardware) |
                                  when(candidates.for_shadows(), shader::raster_depth_only);
    const std::uint32_t options =
        routing | when(job.mask.has_value(), shader::raster_masked) |
        when(static_cast<bool>(job.layers), shader::raster_blended) |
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
        .run(
            run.launch(program.pipeline("visibility/raster_clusters.comp", options, features), list_counter));
    run.declare(context.add_scene_pass(candidates.pass_name("clip triangles")))
        .modifies(run.queue())
        .run(run.launch(context.store.built_in->pipeline(
                            "visibility/raster_clip.comp",
                            routing | when(quads != 0, options & shader::raster_blended), quads),
                        run.counter(shader::clip_counter)));

    if (!hardware) {
        run.declare(context.add_scene_pass(candidates.pass_name("large triangles")))
            .reads(run.queue())
            .run(run.launch(program.pipeline("visibility/raster_bands.comp", options, features),
                            run.counter(shader::queue_counter)));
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
