#include "resources/packing.hpp"
#include "shared/quad.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace tessera::render {
namespace {

static_assert(voxel::chunk_shift == shader::quad_field_bits &&
              quad_atlas_columns == shader::quad_atlas_columns);
static_assert(voxel::sky_light_shift == 0 && voxel::block_light_shift == shader::light_sum_bits &&
              voxel::open_cells_shift == 2 * shader::light_sum_bits);

constexpr float unbounded = std::numeric_limits<float>::infinity();
/// Covers the rasterisers' growing of quads, in cells.
constexpr float bounds_margin = 0.25F;

void check(const voxel::LitQuads& lit) {
    constexpr voxel::Box chunk{ivec3(0), ivec3(voxel::chunk_side)};
    if (lit.sample_ends.size() != lit.quads.size() ||
        lit.samples.size() > 1U << (32 - shader::quad_tile_bits) ||
        (!lit.quads.empty() && lit.sample_ends.back() != lit.samples.size())) {
        throw Error("quads need an end for the light samples of each, and at most 2^20 samples in all");
    }
    for (std::size_t index = 0; index < lit.quads.size(); ++index) {
        const voxel::Quad& quad = lit.quads[index];
        const std::int64_t count =
            std::int64_t{lit.sample_ends[index]} - (index == 0 ? 0 : lit.sample_ends[index - 1]);
        if (quad.face > voxel::Face::positive_z || quad.cells().empty() ||
            quad.cells().max != glm::min(quad.cells().max, chunk.max) ||
            quad.kind >> shader::quad_tile_bits != 0 ||
            (count != 1 && count != (quad.width + 1) * (quad.height + 1))) {
            throw Error(fmt::format(
                "quad {} must lie in its chunk, and have a tile below 4096 and a light sample for "
                "each lattice point or one in all",
                index));
        }
    }
}

shader::PackedQuad pack_quad(const voxel::LitQuads& lit, std::size_t index) {
    const voxel::Quad& quad = lit.quads[index];
    const std::uint32_t first_sample = index == 0 ? 0 : lit.sample_ends[index - 1];
    auto place = static_cast<std::uint32_t>(quad.face);
    for (const int field : {quad.height - 1, quad.width - 1, int{quad.z}, int{quad.y}, int{quad.x}}) {
        place = place << shader::quad_field_bits | field;
    }
    return {place | (lit.sample_ends[index] == first_sample + 1 ? shader::quad_evenly_lit : 0),
            quad.kind | first_sample << shader::quad_tile_bits};
}

/// A cluster's quads all face one way, which makes its cone exact.
std::vector<std::span<const voxel::Quad>> split_into_clusters(std::span<const voxel::Quad> quads) {
    std::vector<std::span<const voxel::Quad>> clusters;
    while (!quads.empty()) {
        std::size_t count = 1;
        while (count < std::min<std::size_t>(quads.size(), shader::quads_per_cluster) &&
               quads[count].face == quads[0].face) {
            ++count;
        }
        clusters.push_back(quads.first(count));
        quads = quads.subspan(count);
    }
    return clusters;
}

Bounds bounds_of(std::span<const voxel::Quad> quads) {
    voxel::Box all = quads.front().rectangle();
    for (const voxel::Quad& quad : quads) {
        const voxel::Box box = quad.rectangle();
        all = {glm::min(all.min, box.min), glm::max(all.max, box.max)};
    }
    return {all.min, all.max};
}

vec4 sphere_around(const Bounds& box) {
    return {box.center(), glm::length(box.size()) / 2 + bounds_margin};
}

} // namespace

PackedGeometry pack_quads(const voxel::LitQuads& lit, const QuadsDesc& desc) {
    check(lit);
    const std::vector<std::span<const voxel::Quad>> clusters = split_into_clusters(lit.quads);
    constexpr std::size_t first_cluster = sizeof(shader::Level) / 4;
    const std::size_t first_quad = first_cluster + clusters.size() * shader::cluster_words;
    const std::size_t first_sample = first_quad + 2 * lit.quads.size();

    PackedGeometry packed{.triangle_count = 2 * lit.quads.size(), .attributes = shader::vertex_quads};
    packed.words.resize(first_sample + divide_up<std::size_t>(lit.samples.size(), 2));
    align(packed.words);
    put(packed.words.data(),
        shader::Level{first_cluster, static_cast<std::uint32_t>(clusters.size()), 0, unbounded});
    for (std::size_t word = first_cluster; const std::span<const voxel::Quad> quads : clusters) {
        const Bounds box = bounds_of(quads);
        packed.bounds.include(box);
        const auto count = static_cast<std::uint32_t>(quads.size());
        put(&packed.words[word],
            shader::Cluster{.bounds = sphere_around(box),
                            .cone = {normal_of(quads.front().face), 0},
                            .parent_error = unbounded,
                            .triangles = desc.repeats,
                            .corners = static_cast<std::uint32_t>(first_sample - word),
                            .vertices = static_cast<std::uint32_t>(
                                first_quad + 2 * (quads.data() - lit.quads.data()) - word),
                            .sizes = 2 * count | 4 * count << 8U | shader::vertex_quads << 16U});
        word += shader::cluster_words;
    }
    for (std::size_t index = 0; index < lit.quads.size(); ++index) {
        put(&packed.words[first_quad + 2 * index], pack_quad(lit, index));
    }
    std::ranges::copy(std::as_bytes(std::span(lit.samples)),
                      std::as_writable_bytes(std::span(packed.words).subspan(first_sample)).begin());
    // Cells are closed boxes, so their back faces add nothing to a shadow.
    packed.record = {.bounds = lit.quads.empty() ? vec4(0) : sphere_around(packed.bounds),
                     .level_count = 1,
                     .flags = shader::geometry_is_solid};
    return packed;
}

} // namespace tessera::render
