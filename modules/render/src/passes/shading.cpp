#include "passes/shading.hpp"

#include "passes/filters.hpp"
#include "shared/images.h"

namespace tessera::render {
namespace {

using graph::BufferId;
using graph::ImageId;
using graph::Recorder;

/// Each bin's tiles, and its counter.
struct TileLists {
    BufferId tiles;
    std::uint32_t first_counter = 0;
    std::uint64_t bytes_per_bin = 0;
};

TileLists add_classification(PassContext& context, const Views& view, const Visibility& visibility,
                             const LightBuffers& lights, const ShadingOptions& options,
                             const Shaded& shaded) {
    const uvec3 tiles = view.tiles();
    const std::uint32_t last_bin = context.bins.empty() ? 0 : context.bins.back().first;
    TileLists lists{.first_counter = context.counters.add(),
                    .bytes_per_bin = std::uint64_t{tiles.x} * tiles.y * tiles.z * 4};
    lists.tiles = context.graph.create_buffer("bin tiles", lists.bytes_per_bin * (last_bin + 1));
    for (std::uint32_t bin = 0; bin < last_bin; ++bin) {
        context.counters.add();
    }

    std::uint32_t solid_count = 0;
    std::uint32_t solid_bin = 0;
    for (const auto& [number, bin] : context.bins) {
        if (bin.alpha_mode != AlphaMode::blend) {
            ++solid_count;
            solid_bin = number;
        }
    }
    const ImageId sky = options.sky ? lights.panorama : ImageId{};
    const bool every_tile = options.every_tile || sky || any_transmits(context.bins);
    const gpu::Pipeline kernel = context.store.kernel(
        "shading/classify.comp", when(solid_count <= 1, shader::classify_one_bin) |
                                     when(every_tile, shader::classify_every_tile) |
                                     when(shaded.is_direct, shader::classify_over_background) |
                                     when(shaded.has_layers, shader::classify_layers) |
                                     when(static_cast<bool>(sky), shader::classify_sky));
    const BufferId counters = context.counters.buffer();
    const float sky_intensity =
        lights.views.front().constants.environment_intensity * lights.views.front().constants.exposure;
    context.graph.add_pass("classify tiles")
        .reads(view.buffer, visibility.samples, visibility.slots, visibility.layers, context.scene.materials,
               sky)
        .writes(lists.tiles, shaded.tile_flags, shaded.color)
        .modifies(counters)
        .run([=, views = view.buffer, materials = context.scene.materials](const Recorder& pass) {
            const shader::ClassifyArguments arguments{
                .view = pass.address(views),
                .visibility = pass.address(visibility.samples),
                .slots = pass.address(visibility.slots),
                .materials = pass.address(materials),
                .counters = pass.address(counters) + Counters::offset(lists.first_counter),
                .bin_tiles = pass.address(lists.tiles),
                .tile_flags = pass.address(shaded.tile_flags),
                .first_layers = pass.address(visibility.layers) + visibility.first_layers,
                .only_bin = solid_bin,
                .color = pass.storage(shaded.color),
                .sky = pass.sampled(sky),
                .sky_intensity = sky_intensity};
            pass.dispatch(kernel, arguments, tiles);
        });
    return lists;
}

/// One pass that shades either the opaque bins' tiles or the blended bins' layers.
struct ShadeJob {
    TileLists lists;
    ImageId color;
    AmbientOcclusion occlusion;
    DirectOutput direct;
    BufferId layer_colors; ///< set for layers
    ImageId opaque_color;
};

void add_shade_pass(PassContext& context, const Views& view, const Visibility& visibility,
                    const LightBuffers& lights, const ShadeJob& job) {
    const bool for_layers = static_cast<bool>(job.layer_colors);
    const std::uint32_t options =
        lights.shade_options() | job.direct.tone_curve << shader::shade_curve_shift |
        when(for_layers, shader::shade_layers) |
        when(for_layers && view.count() > 1, shader::shade_layers_of_many_views) |
        when(static_cast<bool>(job.occlusion.image), shader::shade_ambient_occlusion);
    std::vector<std::pair<std::uint32_t, gpu::Pipeline>> kernels;
    for (const auto& [number, bin] : context.bins) {
        if ((bin.alpha_mode == AlphaMode::blend) == for_layers) {
            kernels.emplace_back(
                number, bin.program->pipeline("shading/shade.comp", options,
                                              bin.features | context.store.geometries.kernel_features()));
        }
    }

    // The inputs hold addresses, so they are written when the pass is recorded, which is still before upload.
    const std::uint64_t input_bytes = view.count() * sizeof(shader::ShadeInputs);
    const BufferId inputs = context.graph.create_buffer("shading inputs", input_bytes);
    const std::span<std::byte> staging = context.graph.upload(inputs, {0, input_bytes});
    const BufferId counters = context.counters.buffer();
    const BufferId layers = for_layers ? visibility.layers : BufferId{};
    lights.declare(context.add_scene_pass(for_layers ? "shade layers" : "shade"))
        .reads(view.buffer, visibility.samples, visibility.slots, inputs, counters, job.lists.tiles,
               job.occlusion.image, job.opaque_color)
        .uses(counters, graph::indirect_arguments)
        .writes(job.color, job.direct.image, job.layer_colors)
        .modifies(layers)
        .run([=, scene = context.scene, views = view.buffer,
              capacity = context.capacities[List::layers]](const Recorder& pass) {
            shader::ShadeInputs values = lights.shared_inputs(pass);
            values.ambient_occlusion = pass.sampled(job.occlusion.image);
            values.visibility = pass.address(visibility.samples);
            values.sample_phase = job.occlusion.phase;
            values.sample_count = static_cast<float>(job.occlusion.phase_count);
            values.opaque_color = pass.sampled(job.opaque_color);
            lights.write_inputs(values, staging);
            for (const auto& [bin, kernel] : kernels) {
                const std::uint32_t counter =
                    for_layers ? visibility.layer_counter : job.lists.first_counter + bin;
                const shader::ShadeArguments arguments{
                    .scene = scene.addresses(pass),
                    .view = pass.address(views),
                    .slots = pass.address(visibility.slots),
                    .inputs = pass.address(inputs),
                    .counter = pass.address(counters) + Counters::offset(counter),
                    .tiles = pass.address(job.lists.tiles) + job.lists.bytes_per_bin * bin,
                    .layers = pass.address(layers),
                    .layer_colors = pass.address(job.layer_colors),
                    .layer_capacity = capacity,
                    .bin = kernels.size() == 1 ? shader::no_index : bin,
                    .color = pass.storage(job.color),
                    .picture = pass.storage(job.direct.image)};
                pass.dispatch_indirect(kernel, arguments, counters, Counters::launch_offset(counter));
            }
        });
}

/// The opaque picture with mips, if any material transmits.
ImageId add_blurred_copy(PassContext& context, ImageId color) {
    if (!any_transmits(context.bins)) {
        return {};
    }
    gpu::ImageDesc desc = context.graph.desc(color);
    desc.name = "opaque colour";
    desc.mips = gpu::full_mip_count(desc.size);
    const ImageId copy = context.graph.create_image(desc);
    context.graph.copy(color, copy);
    add_reductions(context.graph, copy, context.store.kernel("prepare/mip.comp"));
    return copy;
}

void add_composite_pass(PassContext& context, const Views& view, BufferId layers, BufferId layer_colors,
                        const Shaded& shaded) {
    const gpu::Pipeline kernel = context.store.kernel("shading/composite.comp");
    const std::uint32_t capacity = context.capacities[List::layers];
    context.graph.add_pass("composite layers")
        .reads(layers, layer_colors, shaded.tile_flags)
        .modifies(shaded.color)
        .run([=, size = view.size()](const Recorder& pass) {
            const shader::CompositeArguments arguments{pass.address(layers),
                                                       pass.address(layer_colors),
                                                       pass.address(shaded.tile_flags),
                                                       size,
                                                       capacity,
                                                       pass.storage(shaded.color)};
            pass.dispatch(kernel, arguments,
                          {divide_up(size.x, shader::composite_run), size.y, shaded.view_count});
        });
}

constexpr std::array<std::pair<const char*, VkFormat>, 4> attribute_kinds{
    {{"depth", VK_FORMAT_R32_SFLOAT},
     {"ids", VK_FORMAT_R32_UINT},
     {"normals", VK_FORMAT_R32G32B32A32_SFLOAT},
     {"motion", VK_FORMAT_R32G32B32A32_SFLOAT}}};

/// It writes either an image or a buffer.
struct AttributeJob {
    std::uint32_t attribute = 0;
    Previous previous;
    ImageId image;
    BufferId buffer;
    std::uint64_t offset = 0;
};

void add_attribute_job(PassContext& context, const Views& view, const Visibility& visibility,
                       const AttributeJob& job) {
    const std::uint32_t options =
        job.attribute | when(static_cast<bool>(job.buffer), shader::attribute_to_buffer);
    context.add_scene_pass(attribute_kinds.at(job.attribute).first)
        .reads(view.buffer, visibility.samples, visibility.slots, job.previous.view, job.previous.instances)
        .writes(job.image, job.buffer)
        .run([=, &store = context.store, scene = context.scene, views = view.buffer,
              tiles = view.tiles()](const Recorder& pass) {
            const shader::AttributeArguments arguments{.scene = scene.addresses(pass),
                                                       .view = pass.address(views),
                                                       .slots = pass.address(visibility.slots),
                                                       .visibility = pass.address(visibility.samples),
                                                       .previous_view = pass.address(job.previous.view),
                                                       .previous_instances =
                                                           pass.address(job.previous.instances),
                                                       .values = pass.address(job.buffer) + job.offset,
                                                       .previous_count = job.previous.instance_count,
                                                       .target = pass.storage(job.image)};
            // Compiled only now, because the graph often drops this pass.
            pass.dispatch(store.built_in->pipeline("shading/attributes.comp", options,
                                                   store.geometries.kernel_features()),
                          arguments, tiles);
        });
}

} // namespace

Shaded add_shading_passes(PassContext& context, const Views& view, const Visibility& visibility,
                          const LightBuffers& lights, const ShadingOptions& options) {
    graph::Graph& graph = context.graph;
    const uvec3 tiles = view.tiles();
    const Shaded shaded{
        options.direct.image && !visibility.layers
            ? options.direct.image
            : graph.create_image({"colour", view.image_size(), VK_FORMAT_R16G16B16A16_SFLOAT}),
        graph.create_buffer("tile flags", std::uint64_t{tiles.x} * tiles.y * tiles.z * 4), view.count(),
        static_cast<bool>(options.direct.image), static_cast<bool>(visibility.layers)};
    const TileLists lists = add_classification(context, view, visibility, lights, options, shaded);
    add_shade_pass(context, view, visibility, lights,
                   {lists, shaded.color, options.occlusion, options.direct});

    if (visibility.layers) {
        const BufferId layer_colors =
            graph.create_buffer("layer colours", std::uint64_t{context.capacities[List::layers]} * 8);
        add_shade_pass(
            context, view, visibility, lights,
            {.layer_colors = layer_colors, .opaque_color = add_blurred_copy(context, shaded.color)});
        add_composite_pass(context, view, visibility.layers, layer_colors, shaded);
    }
    return shaded;
}

ImageId add_attribute_pass(PassContext& context, const Views& view, const Visibility& visibility,
                           std::uint32_t attribute, const Previous& previous) {
    const auto& [name, format] = attribute_kinds.at(attribute);
    const ImageId image = context.graph.create_image({name, view.image_size(), format});
    add_attribute_job(context, view, visibility,
                      {.attribute = attribute, .previous = previous, .image = image});
    return image;
}

void add_attribute_pass(PassContext& context, const Views& view, const Visibility& visibility,
                        std::uint32_t attribute, BufferId buffer, std::uint64_t offset) {
    add_attribute_job(context, view, visibility,
                      {.attribute = attribute, .buffer = buffer, .offset = offset});
}

void add_occlusion_passes(PassContext& context, const Views& view, ImageId depth,
                          const AmbientOcclusion& occlusion) {
    const ImageId noisy =
        context.graph.create_image({"noisy occlusion", view.image_size(), VK_FORMAT_R32_SFLOAT});
    for (const bool averages : {false, true}) {
        const ImageId source = averages ? noisy : ImageId{};
        const ImageId target = averages ? occlusion.image : noisy;
        const gpu::Pipeline kernel =
            context.store.kernel("shading/occlusion.comp", when(averages, shader::occlusion_average));
        context.graph.add_pass("ambient occlusion")
            .reads(view.buffer, depth, source)
            .writes(target)
            .run([=, views = view.buffer, size = view.size(), tiles = view.tiles()](const Recorder& pass) {
                const shader::OcclusionArguments arguments{pass.address(views),  size,
                                                           pass.sampled(depth),  pass.sampled(source),
                                                           pass.storage(target), occlusion.phase};
                pass.dispatch(kernel, arguments, tiles);
            });
    }
}

} // namespace tessera::render
