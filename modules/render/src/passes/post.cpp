#include "passes/post.hpp"

#include "passes/filters.hpp"
#include "shared/images.h"

namespace tessera::render {
namespace {

using graph::ImageId;
using graph::Recorder;

void add_bloom_step(PassContext& context, ImageId source, ImageId target, std::uint32_t options) {
    constexpr float wider_share = 0.65F;
    const uvec2 size = context.graph.desc(target).size;
    const gpu::Pipeline kernel = context.store.kernel("post/bloom.comp", options);
    const graph::Pass step = context.graph.add_pass("bloom").reads(source);
    (options == shader::bloom_upwards ? step.modifies(target) : step.writes(target))
        .run([=](const Recorder& pass) {
            pass.dispatch(
                kernel,
                shader::FilterArguments{size, pass.sampled(source), pass.storage(target), wider_share},
                tiles_of(size));
        });
}

/// The colour, blurred at every scale from a few pixels to about a tenth of the picture.
ImageId add_bloom_passes(PassContext& context, ImageId color) {
    std::vector<ImageId> chain{color};
    uvec2 size = context.graph.desc(color).size;
    do {
        size = divide_up(size, uvec2(2));
        chain.push_back(context.graph.create_image({"bloom", size, VK_FORMAT_R16G16B16A16_SFLOAT}));
        add_bloom_step(context, chain.end()[-2], chain.back(), when(chain.size() == 2, shader::bloom_first));
    } while (std::min(size.x, size.y) > 24);
    for (; chain.size() > 2; chain.pop_back()) {
        add_bloom_step(context, chain.back(), chain.end()[-2], shader::bloom_upwards);
    }
    return chain.back();
}

std::uint32_t tone_curve(const RenderSettings& settings, PixelFormat format) {
    const ToneMap tone_map = settings.debug_view == DebugView::none ? settings.tone_map : ToneMap::linear;
    constexpr std::array curves{shader::tone_neutral, shader::tone_aces, shader::tone_clamp};
    return format == PixelFormat::rgba32f ? shader::tone_none : curves.at(static_cast<std::size_t>(tone_map));
}

/// Clears the image to the background if the view has all of it, which on a CPU is twenty times as fast as
/// storing the pixels of empty tiles. Returns whether it did.
bool clear_to_background(PassContext& context, const Destination& destination, uvec2 size, vec4 color) {
    const bool on_cpu = context.store.device.is_cpu();
    if (!on_cpu || !destination.image || context.graph.desc(destination.image).size != size) {
        return false;
    }
    const bool is_linear = destination.format == PixelFormat::rgba32f;
    const vec3 stored = is_linear || color.a == 0 ? vec3(color) * color.a : linear_to_srgb(color);
    context.graph.clear(destination.image, {stored, color.a});
    return true;
}

void add_fxaa_passes(PassContext& context, uvec2 size, const Shaded& shaded, const Destination& destination) {
    graph::Graph& graph = context.graph;
    const ImageId source = graph.create_image(
        {"before FXAA", graph.desc(shaded.color).size, graph.desc(destination.image).format});
    graph.copy(destination.image, source, destination.offset);
    const gpu::Pipeline kernel = context.store.kernel(
        "post/fxaa.comp", when(destination.format == PixelFormat::rgba32f, shader::fxaa_premultiplied));
    graph.add_pass("FXAA")
        .reads(shaded.tile_flags)
        .modifies(source)
        .writes(destination.image)
        .run([=](const Recorder& pass) {
            const shader::FxaaArguments arguments{pass.address(shaded.tile_flags), size, destination.offset,
                                                  pass.storage(source), pass.storage(destination.image)};
            pass.dispatch(kernel, arguments, tiles_of(size, shaded.view_count));
        });
}

void add_tone_passes(PassContext& context, const Shaded& shaded, const Background& background,
                     const Accumulation& accumulation, const Destination& destination) {
    graph::Graph& graph = context.graph;
    const RenderSettings& settings = context.settings;
    const uvec2 whole = graph.desc(shaded.color).size;
    const uvec2 size = whole / uvec2(1, shaded.view_count);
    const ImageId bloom = settings.bloom > 0 ? add_bloom_passes(context, shaded.color) : ImageId{};
    const bool last = accumulation.index + 1 == accumulation.count;
    const Destination toned = last ? destination : Destination{};
    const bool cleared = shaded.is_direct || clear_to_background(context, toned, whole, background.color);
    const gpu::Pipeline kernel =
        context.store.kernel("post/tone_map.comp", tone_curve(settings, destination.format) |
                                                       when(settings.bloom > 0, shader::tone_bloom) |
                                                       when(cleared, shader::tone_over_background) |
                                                       when(shaded.is_direct, shader::tone_only_layered));
    graph.add_pass("tone map")
        .reads(shaded.color, shaded.tile_flags, bloom)
        .writes(toned.image, accumulation.sum)
        .modifies(accumulation.index > 0 ? accumulation.sum : ImageId{})
        .run([=, strength = settings.bloom](const Recorder& pass) {
            const shader::ToneArguments arguments{.tile_flags = pass.address(shaded.tile_flags),
                                                  .background =
                                                      vec4(vec3(background.color), 1) * background.color.a,
                                                  .size = size,
                                                  .offset = toned.offset,
                                                  .color = pass.sampled(shaded.color),
                                                  .bloom = pass.sampled(bloom),
                                                  .sum = pass.storage(accumulation.sum),
                                                  .target = pass.storage(toned.image),
                                                  .bloom_strength = strength,
                                                  .sample_index = accumulation.index,
                                                  .sample_count = accumulation.count};
            pass.dispatch(kernel, arguments, tiles_of(size, shaded.view_count));
        });
}

} // namespace

DirectOutput prepare_direct_output(PassContext& context, uvec2 size, const Background& background,
                                   const Destination& destination) {
    if (destination.format != PixelFormat::rgba8 || background.sky ||
        !clear_to_background(context, destination, size, background.color)) {
        return {};
    }
    return {destination.image, tone_curve(context.settings, destination.format)};
}

void add_finishing_passes(PassContext& context, const Shaded& shaded, const Background& background,
                          const Accumulation& accumulation, const Destination& destination) {
    if (!shaded.is_direct || shaded.has_layers) {
        add_tone_passes(context, shaded, background, accumulation, destination);
    }
    if (accumulation.index + 1 == accumulation.count &&
        context.settings.anti_aliasing == AntiAliasing::fxaa) {
        const uvec2 size = context.graph.desc(shaded.color).size / uvec2(1, shaded.view_count);
        add_fxaa_passes(context, size, shaded, destination);
    }
}

} // namespace tessera::render
