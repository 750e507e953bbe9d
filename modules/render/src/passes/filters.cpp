#include "passes/filters.hpp"

#include "shared/images.h"
#include "shared/shading.h"

#include <array>

namespace tessera::render {
namespace {

using graph::ImageId;
using graph::Recorder;

/// Frames reach materials' textures through the bindless table, without declaring each one. This last use
/// leaves the image in the layout that they expect, and visible to all their shaders.
void publish(graph::Graph& graph, const gpu::Image& image) {
    const ImageId id = graph.import(image);
    graph.add_pass("publish", graph::Shaders::graphics)
        .reads(id)
        .uses(id, {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT,
                   VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL})
        .after_submission([image](gpu::Ticket) { image.release_storage_indices(); })
        .keep();
}

/// Where every side halves evenly, a linear blit is an exact box filter, and on a CPU it is the faster way.
void add_halving_blits(graph::Graph& graph, ImageId image, std::uint32_t first) {
    constexpr graph::Usage blit{VK_PIPELINE_STAGE_2_BLIT_BIT,
                                VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                VK_IMAGE_LAYOUT_GENERAL};
    const gpu::ImageDesc desc = graph.desc(image);
    for (std::uint32_t mip = first; mip < desc.mips; ++mip) {
        const ivec2 from = gpu::mip_size(desc.size, mip - 1);
        const ivec2 to = gpu::mip_size(desc.size, mip);
        graph.add_pass("mip").uses(image, blit).run([=](const Recorder& pass) {
            const VkImageBlit region{{VK_IMAGE_ASPECT_COLOR_BIT, mip - 1, 0, 1},
                                     {{}, {from.x, from.y, 1}},
                                     {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                                     {{}, {to.x, to.y, 1}}};
            VkImage handle = pass.image(image).handle();
            vkCmdBlitImage(pass.handle(), handle, blit.layout, handle, blit.layout, 1, &region,
                           VK_FILTER_LINEAR);
        });
    }
}

struct CubeLevel {
    std::uint32_t mode = 0;
    ImageId source;
    ImageId target;
    std::uint32_t mip = 0;
    std::uint32_t sample_count = 0;
};

void add_cube_pass(Store& store, const CubeLevel& level) {
    const uvec2 size = gpu::mip_size(store.uploads.desc(level.target).size, level.mip);
    const gpu::Pipeline kernel = store.kernel("prepare/cube.comp", level.mode);
    store.uploads.add_pass("filter environment")
        .reads(level.source)
        .writes(level.target)
        .run([=](const Recorder& pass) {
            const shader::FilterArguments arguments{.size = size,
                                                    .source = pass.sampled(level.source),
                                                    .target = pass.storage(level.target, level.mip),
                                                    .amount = static_cast<float>(level.mip),
                                                    .sample_count = level.sample_count};
            pass.dispatch(kernel, arguments, tiles_of(size, 6));
        });
}

constexpr std::uint64_t table_entry_bytes = 8;

void tabulate(Store& store, Environment::Images& images) {
    graph::Graph& graph = store.uploads;
    const std::uint32_t side = images.specular.desc().size.x;
    const std::uint32_t rows =
        shader::light_table_row(side, shader::environment_levels) + shader::irradiance_side + 2;
    images.table = gpu::Buffer(store.device,
                               {"light table", table_entry_bytes * rows * shader::light_table_pitch(side)});
    const graph::BufferId table = graph.import(images.table);
    const gpu::Pipeline kernel = store.kernel("prepare/cube.comp", shader::cube_to_table);
    for (std::uint32_t level = 0; level <= shader::environment_levels; ++level) {
        const ImageId source =
            graph.import(level < shader::environment_levels ? images.specular : images.irradiance);
        const std::uint32_t mip = level % shader::environment_levels;
        const uvec2 size = gpu::mip_size(graph.desc(source).size, mip);
        graph.add_pass("light table").reads(source).writes(table).run([=](const Recorder& pass) {
            const shader::FilterArguments arguments{
                size, pass.sampled(source), level, static_cast<float>(mip), side, pass.address(table)};
            pass.dispatch(kernel, arguments, tiles_of(size + 2U, 6));
        });
    }
}

gpu::ImageDesc cube_desc(std::string name, std::uint32_t side, std::uint32_t mips) {
    return {std::move(name), uvec2(side), VK_FORMAT_R16G16B16A16_SFLOAT, mips, true};
}

} // namespace

std::uint64_t image_bytes(const gpu::Image& image) {
    const gpu::ImageDesc& desc = image.desc();
    std::uint64_t texels = 0;
    for (std::uint32_t mip = 0; mip < desc.mips; ++mip) {
        texels += std::uint64_t{gpu::mip_size(desc.size, mip).x} * gpu::mip_size(desc.size, mip).y;
    }
    return texels * (desc.cube ? 6 : 1) * gpu::bytes_per_texel(desc.format);
}

void add_reductions(graph::Graph& graph, ImageId image, const gpu::Pipeline& kernel, std::uint32_t first) {
    const gpu::ImageDesc desc = graph.desc(image);
    for (std::uint32_t mip = first; mip < desc.mips; ++mip) {
        const uvec2 size = gpu::mip_size(desc.size, mip);
        graph.add_pass("mip").modifies(image).run([=, layers = desc.cube ? 6U : 1U](const Recorder& pass) {
            pass.dispatch(
                kernel, shader::FilterArguments{size, pass.storage(image, mip - 1), pass.storage(image, mip)},
                tiles_of(size, layers));
        });
    }
}

void add_mip_passes(Store& store, graph::Graph& graph, const gpu::Image& image, std::uint32_t first) {
    const bool srgb = image.desc().format == VK_FORMAT_R8G8B8A8_SRGB;
    const uvec2 size = image.desc().size;
    if (store.device.is_cpu() && std::has_single_bit(size.x) && std::has_single_bit(size.y)) {
        add_halving_blits(graph, graph.import(image), first);
    } else {
        add_reductions(graph, graph.import(image),
                       store.kernel("prepare/mip.comp", when(srgb, shader::mip_srgb)), first);
    }
    publish(graph, image);
}

void filter_environment(Store& store, Environment::Images& images, bool has_bright_spots) {
    graph::Graph& graph = store.uploads;
    const std::uint32_t panorama_side = divide_up(images.panorama.desc().size.x, 4U); // what a face spans
    const std::uint32_t side = std::clamp(std::bit_ceil(panorama_side), 128U, 256U);
    images.specular = gpu::Image(store.device, cube_desc("specular light", side, shader::environment_levels));
    images.irradiance = gpu::Image(store.device, cube_desc("irradiance", shader::irradiance_side, 1));
    const ImageId panorama = graph.import(images.panorama);
    const ImageId specular = graph.import(images.specular);
    const ImageId source =
        graph.create_image(cube_desc("unfiltered light", side, gpu::full_mip_count(uvec2(side)) - 2));

    const std::uint32_t taps = divide_up(2 * panorama_side, side);
    add_cube_pass(store, {shader::cube_from_panorama, panorama, source, 0, taps});
    add_reductions(graph, source, store.kernel("prepare/cube.comp", shader::cube_reduce));

    // Wider lobes get more samples, on fewer texels. A single one copies the mirror's level.
    constexpr std::array<std::uint32_t, shader::environment_levels> sample_counts{1, 4, 16, 64, 128, 256};
    const std::uint32_t effort = has_bright_spots ? 4 : 1;
    for (std::uint32_t mip = 0; mip < sample_counts.size(); ++mip) {
        add_cube_pass(store, {shader::cube_specular, source, specular, mip,
                              mip == 0 ? 1 : sample_counts[mip] * effort});
    }
    add_cube_pass(store, {shader::cube_irradiance, source, graph.import(images.irradiance), 0, 128 * effort});
    if (store.device.is_cpu()) {
        tabulate(store, images);
    }
    publish(graph, images.specular);
    publish(graph, images.irradiance);
}

void make_brdf_table(Store& store) {
    const uvec2 size(shader::brdf_table_side);
    store.brdf_table = gpu::Image(store.device, {"BRDF table", size, VK_FORMAT_R16G16B16A16_SFLOAT});
    if (store.device.is_cpu()) {
        store.brdf_entries = gpu::Buffer(store.device, {"BRDF entries", table_entry_bytes * size.x * size.y});
    }
    const ImageId target = store.uploads.import(store.brdf_table);
    const graph::BufferId entries = store.uploads.import(store.brdf_entries);
    const gpu::Pipeline kernel = store.kernel("prepare/brdf_table.comp");
    store.uploads.add_pass("BRDF table").writes(target, entries).run([=](const Recorder& pass) {
        const shader::FilterArguments arguments{.size = size,
                                                .target = pass.storage(target),
                                                .sample_count = 512,
                                                .table = pass.address(entries)};
        pass.dispatch(kernel, arguments, tiles_of(size));
    });
    publish(store.uploads, store.brdf_table);
}

} // namespace tessera::render
