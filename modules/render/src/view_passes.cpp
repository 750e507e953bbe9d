#include "view_passes.hpp"

namespace tessera::render {
namespace {

/// The depth pyramid and the second phase cost about as much as drawing a triangle for every few pixels.
bool is_worth_occlusion_culling(const PassContext& context, const Views& view) {
    constexpr std::uint64_t words_per_triangle = 8;
    constexpr std::uint32_t many_instances = 256;
    return context.settings.culling &&
           (context.scene.instance_count >= many_instances ||
            context.store.geometries.live_words() / words_per_triangle > view.pixel_count() / 4);
}

/// Averaging jittered samples filters textures too, so each sample may take finer detail.
float texture_detail(std::uint32_t sample_count) {
    return std::max(1 / std::sqrt(static_cast<float>(sample_count)), 0.5F);
}

graph::ImageId run_user_passes(PassContext& context, const View& user, const Views& view,
                               const Visibility& visibility, graph::ImageId color) {
    ViewImages images{.graph = context.graph,
                      .size = view.size(),
                      .color = color,
                      .depth = add_attribute_pass(context, view, visibility, shader::attribute_depth),
                      .ids = add_attribute_pass(context, view, visibility, shader::attribute_id),
                      .normals = add_attribute_pass(context, view, visibility, shader::attribute_normal)};
    user.add_passes(images);
    if (context.graph.desc(images.color).size != view.size()) {
        throw Error("the colour image that a view's own passes leave must have the size of the view");
    }
    return images.color;
}

Accumulation accumulate(PassContext& context, const ViewJob& job, gpu::Image& sum) {
    if (job.sample_count == 1) {
        sum = {};
    } else if (!sum || sum.desc().size != job.rect.size) {
        sum = gpu::Image(context.store.device,
                         {"sum of samples", job.rect.size, VK_FORMAT_R32G32B32A32_SFLOAT});
    }
    return {job.sample, job.sample_count, context.graph.import(sum)};
}

} // namespace

void add_view_passes(PassContext& context, const ViewJob& job, ViewHistory& history) {
    const RenderSettings& settings = context.settings;
    const bool temporal = settings.anti_aliasing == AntiAliasing::taa;
    if (!temporal) {
        history.temporal = {};
    }
    constexpr std::uint32_t temporal_cycle = 8;
    const std::uint32_t pattern = temporal ? temporal_cycle : job.sample_count;
    const std::uint32_t step = temporal ? history.temporal.frames * 3 % temporal_cycle : job.sample;

    ViewDesc desc{job.view.viewpoint, job.rect.size, context.scene.bounds, lod_pixels(settings)};
    shader::View steady = make_view(desc);
    steady.time = job.time;
    desc.jitter = temporal && history.temporal.frames == 0 ? vec2(0) : sample_offset(step, pattern);
    Views view{.records = {make_view(desc)}};
    view.records[0].time = job.time;
    view.records[0].texture_detail = texture_detail(temporal ? 2 : job.sample_count);
    view.buffer = context.graph.upload("view", view.records);

    const LightBuffers lights = add_light_passes(context, job.lighting, steady, history.shadows);
    const Visibility visibility = add_visibility_passes(
        context, view, is_worth_occlusion_culling(context, view) ? &history.occlusion : nullptr);

    const bool filtered =
        settings.bloom > 0 || settings.anti_aliasing == AntiAliasing::taa || job.view.add_passes;
    const bool fxaa_over_samples = settings.anti_aliasing == AntiAliasing::fxaa && job.sample_count > 1;
    ShadingOptions options{.sky = job.view.background.sky, .every_tile = filtered || fxaa_over_samples};
    if (settings.ambient_occlusion_radius > 0) {
        const graph::ImageId depth = add_attribute_pass(context, view, visibility, shader::attribute_depth);
        options.ambient_occlusion = add_occlusion_passes(
            context, view, depth, static_cast<float>(step) / static_cast<float>(pattern));
    }
    Shaded shaded = add_shading_passes(context, view, visibility, lights, options);

    if (job.view.add_passes) {
        shaded.color = run_user_passes(context, job.view, view, visibility, shaded.color);
    }
    if (!temporal) {
        add_finishing_passes(context, shaded, job.view.background, accumulate(context, job, history.sum),
                             job.destination);
        return;
    }
    shaded.color =
        add_temporal_passes(context, view, visibility, shaded.color, desc.jitter, history.temporal);
    if (job.sample + 1 == job.sample_count) {
        add_finishing_passes(context, shaded, job.view.background, {}, job.destination);
    }
}

} // namespace tessera::render
