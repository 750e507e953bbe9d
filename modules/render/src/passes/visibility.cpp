#include "passes/visibility.hpp"

#include "passes/raster.hpp"

namespace tessera::render {
namespace {

/// Rasterises the opaque list, then the masked one for each bin that has a mask.
void draw_solid(PassContext& context, const Candidates& candidates, const Survivors& survivors,
                RasterJob job) {
    add_raster_passes(context, candidates, job, shader::opaque_list, survivors.opaque);
    for (const auto& [number, bin] : context.bins) {
        if (bin.alpha_mode == AlphaMode::mask ||
            (bin.alpha_mode == AlphaMode::blend && candidates.list_for_blended() == shader::masked_list)) {
            job.mask = {number, bin};
            add_raster_passes(context, candidates, job, shader::masked_list, survivors.masked);
        }
    }
}

void draw_layers(PassContext& context, const Candidates& candidates, Visibility& visibility) {
    const std::uint32_t capacity = context.capacities[List::layers];
    const std::uint64_t heads_offset = std::uint64_t{capacity} * sizeof(shader::Layer);
    const std::uint64_t heads_bytes = candidates.views.pixel_count() * 4;
    const graph::BufferId layers = context.graph.create_buffer("layers", heads_offset + heads_bytes);
    context.graph.add_pass("clear layers")
        .uses(layers, graph::copy_destination)
        .run([=](const graph::Recorder& pass) {
            vkCmdFillBuffer(pass.handle(), pass.buffer(layers).handle(), heads_offset, heads_bytes,
                            shader::no_index);
        });
    visibility.layers = layers;
    visibility.first_layers = heads_offset;
    visibility.layer_counter = context.counters.add({List::layers, capacity});
    add_raster_passes(
        context, candidates,
        {.target = visibility.samples, .layers = layers, .layer_counter = visibility.layer_counter},
        shader::blended_list, candidates.blended);
}

} // namespace

Visibility add_visibility_passes(PassContext& context, const Views& view, OcclusionHistory* history,
                                 Purpose purpose) {
    graph::Graph& graph = context.graph;
    const graph::BufferId samples = graph.create_buffer("visibility", view.pixel_count() * 8);
    graph.fill(samples, 0);

    Occluders guess;
    if (history != nullptr && history->pyramid) {
        guess = {graph.import(history->pyramid), graph.upload("last view", std::span(&history->view, 1))};
    }
    const Candidates candidates = add_selection_passes(context, view, purpose);
    const Survivors early = add_early_culling(context, candidates, guess);
    draw_solid(context, candidates, early, {samples});

    if (history != nullptr) {
        const Occluders drawn{add_pyramid_passes(context, view, samples, history->pyramid), view.buffer};
        history->view = view.records.front();
        if (guess.pyramid) {
            draw_solid(context, candidates, add_late_culling(context, candidates, early, drawn), {samples});
        }
    }

    Visibility visibility{samples, candidates.slots};
    if (context.has_bin(AlphaMode::blend) && purpose == Purpose::picture) {
        draw_layers(context, candidates, visibility);
    }
    return visibility;
}

void add_shadow_passes(PassContext& context, const Views& views, graph::BufferId depths) {
    context.graph.fill(depths, 0);
    const Candidates candidates = add_selection_passes(context, views, Purpose::shadows);
    draw_solid(context, candidates, add_early_culling(context, candidates, {}), {depths});
}

} // namespace tessera::render
