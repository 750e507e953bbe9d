#include "view_passes.hpp"

#include "passes/debug.hpp"

namespace tessera::render {
namespace {

/// The depth pyramid and the second phase cost about as much as drawing a triangle for every few pixels,
/// and their dozen passes cost something at any size.
bool is_worth_occlusion_culling(const PassContext& context, const Views& view) {
    constexpr std::uint64_t words_per_triangle = 8;
    constexpr std::uint64_t many_triangles = 100'000;
    constexpr std::uint32_t many_instances = 256;
    return context.settings.culling && view.count() == 1 &&
           (context.scene.instance_count >= many_instances ||
            context.store.geometries.live_words() / words_per_triangle >
                std::max(view.pixel_count() / 4, many_triangles));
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

/// An image that outlives the frame, kept only while it is wanted.
graph::ImageId keep_image(PassContext& context, gpu::Image& image, bool wanted, const gpu::ImageDesc& desc) {
    if (!wanted) {
        image = {};
    } else if (!image || image.desc().size != desc.size) {
        image = gpu::Image(context.store.device, desc);
    }
    return context.graph.import(image);
}

/// A fifth of the picture's height, halfway through the part of the scene that lies ahead.
float default_occlusion_radius(const Bounds& scene, const shader::View& view) {
    const glm::dvec2 depths = glm::max(extent_along(scene, origin_of(view), view.axes[2]), 0.0);
    const double scale = view.orthographic != 0 ? 1 : (depths.x + depths.y) / 2;
    return scene.empty() ? 0
                         : static_cast<float>(
                               0.2 * std::min(scale * view.size.y / view.focal.y, glm::length(scene.size())));
}

/// The samples of one picture share the first one's occlusion, which costs more than the rest of a sample.
AmbientOcclusion add_ambient_occlusion(PassContext& context, const ViewJob& job, const Views& view,
                                       const Visibility& visibility, AmbientOcclusion occlusion,
                                       gpu::Image& kept) {
    const bool wanted =
        std::ranges::max(view.records, {}, &shader::View::occlusion_radius).occlusion_radius > 0;
    occlusion.image = keep_image(context, kept, wanted && job.lighting.environment,
                                 {"ambient occlusion", view.image_size(), VK_FORMAT_R32_SFLOAT});
    if (occlusion.image && job.sample == 0) {
        add_occlusion_passes(
            context, view, add_attribute_pass(context, view, visibility, shader::attribute_depth), occlusion);
    }
    return occlusion;
}

std::vector<shader::View> make_cameras(const PassContext& context, const ViewJob& job, vec2 jitter) {
    const RenderSettings& settings = context.settings;
    std::vector<shader::View> cameras;
    cameras.reserve(job.views.size());
    for (const View& view : job.views) {
        shader::View& camera = cameras.emplace_back(
            make_view({view.viewpoint, job.size, context.scene.bounds, lod_pixels(settings), jitter}));
        camera.time = job.time;
        camera.texture_detail =
            texture_detail(settings.anti_aliasing == AntiAliasing::taa ? 2 : job.sample_count);
        camera.occlusion_radius = settings.ambient_occlusion_radius.value_or(
            job.sample_count > 1 ? default_occlusion_radius(context.scene.bounds, camera) : 0);
    }
    return cameras;
}

} // namespace

bool can_stack(const Frame& frame, std::span<const std::pair<std::uint32_t, Bin>> bins) {
    const RenderSettings& settings = frame.settings;
    // A subgroup walks one view's local lights together, and layers come in no order of views.
    const bool has_locally_lit_layers =
        std::ranges::any_of(bins,
                            [](const auto& bin) { return bin.second.alpha_mode == AlphaMode::blend; }) &&
        std::ranges::any_of(frame.lighting.lights, [](const PlacedLight& placed) {
            return placed.light.type != LightType::directional;
        });
    return settings.bloom <= 0 && settings.anti_aliasing != AntiAliasing::taa &&
           settings.debug_view == DebugView::none && settings.raster != RasterMode::hardware &&
           !any_transmits(bins) && !has_locally_lit_layers &&
           std::ranges::none_of(frame.views,
                                [](const View& view) { return static_cast<bool>(view.add_passes); });
}

void add_view_passes(PassContext& context, const ViewJob& job, ViewHistory& history) {
    const RenderSettings& settings = context.settings;
    const View& first = job.views.front();
    const bool temporal = settings.anti_aliasing == AntiAliasing::taa;
    if (!temporal) {
        history.temporal = {};
    }
    constexpr std::uint32_t temporal_cycle = 8;
    const std::uint32_t pattern = temporal ? temporal_cycle : job.sample_count;
    const std::uint32_t step = temporal ? history.temporal.frames * 3 % temporal_cycle : job.sample;

    const vec2 jitter = temporal && history.temporal.frames == 0 ? vec2(0) : sample_offset(step, pattern);
    const Views view = Views::stack(context.graph, make_cameras(context, job, jitter));
    const LightBuffers lights =
        add_light_passes(context, job.lighting, make_cameras(context, job, vec2(0)), history.shadows);
    const bool debugging = settings.debug_view != DebugView::none;
    const Visibility visibility = add_visibility_passes(
        context, view, is_worth_occlusion_culling(context, view) ? &history.occlusion : nullptr,
        debugging ? Purpose::picking : Purpose::picture);

    const bool filtered =
        settings.bloom > 0 || settings.anti_aliasing == AntiAliasing::taa || first.add_passes;
    const bool fxaa_over_samples = settings.anti_aliasing == AntiAliasing::fxaa && job.sample_count > 1;
    const AmbientOcclusion timing{.phase = static_cast<float>(step) / static_cast<float>(pattern),
                                  .phase_count = pattern};
    // A picture that is refined would need a second shader for its first step.
    const bool is_plain = job.sample_count == 1 && !job.shows_progress && !filtered && !debugging &&
                          !any_transmits(context.bins);
    const ShadingOptions options{
        .sky = first.background.sky,
        .every_tile = filtered || fxaa_over_samples,
        .occlusion = add_ambient_occlusion(context, job, view, visibility, timing, history.ambient_occlusion),
        .direct = is_plain
                      ? prepare_direct_output(context, view.image_size(), first.background, job.destination)
                      : DirectOutput{}};
    Shaded shaded = add_shading_passes(context, view, visibility, lights, options);

    if (debugging) {
        shaded.color = add_debug_pass(context, view, visibility);
    }
    if (first.add_passes) {
        shaded.color = run_user_passes(context, first, view, visibility, shaded.color);
    }
    if (!temporal) {
        const graph::ImageId sum =
            keep_image(context, history.sum, job.sample_count > 1,
                       {"sum of samples", view.image_size(), VK_FORMAT_R32G32B32A32_SFLOAT});
        if (job.shows_progress && job.sample > 0 && job.sample + 1 < job.sample_count) {
            add_finishing_passes(context, shaded, first.background, {job.sample, job.sample + 1, sum},
                                 job.destination);
        }
        add_finishing_passes(context, shaded, first.background, {job.sample, job.sample_count, sum},
                             job.destination);
        return;
    }
    shaded.color = add_temporal_passes(context, view, visibility, shaded.color, jitter, history.temporal);
    if (job.sample + 1 == job.sample_count) {
        add_finishing_passes(context, shaded, first.background, {}, job.destination);
    }
}

} // namespace tessera::render
