#include "passes/culling.hpp"

#include "passes/filters.hpp"

namespace tessera::render {
namespace {

using graph::BufferId;
using graph::Recorder;

Survivors add_culling(PassContext& context, const Candidates& candidates, const Occluders& occluders,
                      std::uint32_t options, std::uint32_t input_counter) {
    const CounterRole drawn{.triangles = CounterRole::Triangles::compute};
    const Survivors survivors{context.counters.add(drawn), context.counters.add(drawn),
                              context.counters.add()};
    const gpu::Pipeline kernel = context.store.kernel(
        "visibility/cull.comp",
        options | when(static_cast<bool>(occluders.pyramid), shader::cull_occlusion) |
            when(candidates.for_shadows(), shader::cull_shadows) |
            when(candidates.for_shadows() || candidates.views.count() > 1, shader::cull_many_views) |
            when(!context.settings.culling, shader::cull_nothing));
    const BufferId counters = context.counters.buffer();
    const BufferId views = candidates.views.buffer;
    context.add_scene_pass(candidates.pass_name("cull clusters"))
        .reads(views, candidates.slots, occluders.pyramid, occluders.view)
        .writes(candidates.lists)
        .reads(options == shader::cull_late ? candidates.lists : BufferId{})
        .modifies(counters)
        .uses(counters, graph::indirect_arguments)
        .run([=, scene = context.scene](const Recorder& pass) {
            const shader::CullArguments arguments{.scene = scene.addresses(pass),
                                                  .views = pass.address(views),
                                                  .slots = pass.address(candidates.slots),
                                                  .pyramid_view = pass.address(occluders.view),
                                                  .pyramid = pass.address(occluders.pyramid),
                                                  .counters = pass.address(counters),
                                                  .lists = pass.address(candidates.lists),
                                                  .input_counter = input_counter,
                                                  .opaque = survivors.opaque,
                                                  .occluded = survivors.occluded,
                                                  .masked = survivors.masked,
                                                  .blended = candidates.blended,
                                                  .list_for_blended = candidates.list_for_blended(),
                                                  .slot_capacity = candidates.capacity};
            pass.dispatch_indirect(kernel, arguments, counters, Counters::launch_offset(input_counter));
        });
    return survivors;
}

} // namespace

Candidates add_selection_passes(PassContext& context, const Views& views, Purpose purpose) {
    const bool for_shadows = purpose == Purpose::shadows;
    const List list = for_shadows ? List::shadow_slots : List::slots;
    const std::uint32_t capacity = context.capacities[list];
    const bool only_opaque = !context.has_bin(AlphaMode::mask) && !context.has_bin(AlphaMode::blend);
    const Candidates candidates{
        .views = views,
        .purpose = purpose,
        .capacity = capacity,
        .slots = context.graph.create_buffer("slots", std::uint64_t{capacity} * sizeof(shader::Slot)),
        .lists =
            context.graph.create_buffer("cluster lists", std::uint64_t{capacity} * 4 * (only_opaque ? 2 : 4)),
        .slot_counter = context.counters.add({list, capacity}),
        .blended = context.counters.add({.triangles = CounterRole::Triangles::compute})};

    const uvec3 groups(divide_up(context.scene.instance_count, shader::select_group_size),
                       views.records.size(), 1);
    // Depth alone has no ties to break, and one workgroup is in order by itself.
    const bool ordered = !for_shadows && groups.x * groups.y > 1;
    const BufferId totals =
        ordered ? context.graph.create_buffer("group totals", std::uint64_t{groups.x} * groups.y * 4)
                : BufferId{};
    const BufferId counters = context.counters.buffer();
    const auto add_step = [&](const gpu::Pipeline& kernel, uvec3 step_groups) {
        const graph::Pass step = context.add_scene_pass(candidates.pass_name("cull instances"));
        step.reads(views.buffer).writes(candidates.slots).modifies(counters);
        step.run([=, scene = context.scene, view_buffer = views.buffer](const Recorder& pass) {
            const shader::SelectArguments arguments{
                .scene = scene.addresses(pass),
                .views = pass.address(view_buffer),
                .group_totals = pass.address(totals),
                .counter = pass.address(counters) + Counters::offset(candidates.slot_counter),
                .slots = pass.address(candidates.slots),
                .slot_capacity = capacity,
                .group_count = groups.x * groups.y,
                .shown_draws = {scene.shown.first_draw, scene.shown.end_draw},
                .shows_retained = when(scene.shown.instances, 1)};
            pass.dispatch(kernel, arguments, step_groups);
        });
        return step;
    };

    const std::uint32_t options = when(for_shadows, shader::select_shadows) |
                                  when(!context.settings.culling, shader::select_everything);
    const Store& store = context.store;
    if (ordered) {
        add_step(store.kernel("visibility/select.comp", options | shader::select_counts), groups)
            .writes(totals);
        add_step(store.kernel("visibility/number_slots.comp"), uvec3(1)).modifies(totals);
    }
    add_step(store.kernel("visibility/select.comp", options | when(ordered, shader::select_ordered)), groups)
        .reads(totals);
    return candidates;
}

Survivors add_early_culling(PassContext& context, const Candidates& candidates, const Occluders& guess) {
    return add_culling(context, candidates, guess, 0, candidates.slot_counter);
}

Survivors add_late_culling(PassContext& context, const Candidates& candidates, const Survivors& early,
                           const Occluders& drawn) {
    return add_culling(context, candidates, drawn, shader::cull_late, early.occluded);
}

BufferId add_pyramid_passes(PassContext& context, const Views& view, BufferId samples, gpu::Buffer& buffer) {
    const auto level_size = [&](std::uint32_t level) {
        return divide_up(view.size(), uvec2(1U << (shader::pyramid_first_shift + level)));
    };
    const std::uint64_t bytes =
        std::uint64_t{level_size(0).x} * 2 * (level_size(0).y + shader::pyramid_levels) * 4;
    if (buffer.size() != bytes) {
        buffer = gpu::Buffer(context.store.device, {"depth pyramid", bytes});
    }
    const BufferId pyramid = context.graph.import(buffer);
    for (std::uint32_t level = 0; level < shader::pyramid_levels; ++level) {
        const gpu::Pipeline kernel = context.store.kernel("visibility/build_pyramid.comp",
                                                          when(level == 0, shader::pyramid_from_visibility));
        context.graph.add_pass("depth pyramid")
            .reads(view.buffer, samples, level == 0 ? BufferId{} : pyramid)
            .writes(pyramid)
            .run([=, views = view.buffer, groups = tiles_of(level_size(level))](const Recorder& pass) {
                pass.dispatch(kernel,
                              shader::PyramidArguments{pass.address(views), pass.address(samples),
                                                       pass.address(pyramid), level},
                              groups);
            });
    }
    return pyramid;
}

} // namespace tessera::render
