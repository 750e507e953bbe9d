#include "voxels.hpp"

#include "support/plain_mesher.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

using namespace voxel;
using voxel::Quad; // and not the 2D one

constexpr double chunk_voxels = chunk_side * chunk_side * chunk_side;

struct Sample {
    Padded<BlockId> blocks;
    Occupancy occupancy;
};

/// The fastest of several passes over all the items, as other processes only ever add time.
template <typename Items, typename Work>
double microseconds_each(const Items& items, const Work& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int pass = 0; pass < 9; ++pass) {
        best = std::min(best, milliseconds_of([&] { std::ranges::for_each(items, work); }));
    }
    return 1000 * best / static_cast<double>(items.size());
}

/// Only chunks that hold a surface count.
std::vector<Sample> cut_samples(const Box& chunks, std::span<const std::uint8_t> is_opaque,
                                const std::function<BlockId(ivec3)>& block_at) {
    std::vector<Sample> samples;
    for_each_cell(chunks, [&](ivec3 chunk) {
        Sample& sample = samples.emplace_back();
        for_each_cell(padded_box, [&](ivec3 cell) {
            sample.blocks[padded_index(cell)] = block_at(chunk * chunk_side + cell);
        });
        sample.occupancy = find_occupancy(sample.blocks, is_opaque);
        std::vector<Quad> quads;
        append_greedy_quads(sample.blocks, sample.occupancy, quads);
        samples.resize(samples.size() - (quads.empty() ? 1 : 0));
    });
    return samples;
}

void time_meshers(const char* name, const std::vector<Sample>& samples,
                  std::span<const std::uint8_t> is_opaque) {
    std::vector<Quad> quads;
    std::size_t quad_count = 0;
    const auto time = [&](const auto& mesher) {
        return microseconds_each(samples, [&](const Sample& sample) {
            quads.clear();
            mesher(sample);
        });
    };
    for (const Sample& sample : samples) {
        quads.clear();
        append_greedy_quads(sample.blocks, sample.occupancy, quads);
        quad_count += quads.size();
    }
    const double from_masks =
        time([&](const Sample& sample) { append_greedy_quads(sample.blocks, sample.occupancy, quads); });
    const double from_ids = time([&](const Sample& sample) {
        append_greedy_quads(sample.blocks, find_occupancy(sample.blocks, is_opaque), quads);
    });
    const double plain =
        time([&](const Sample& sample) { test::append_plain_quads(sample.blocks, is_opaque, quads); });
    fmt::print("meshing, {:<13} {:3} chunks of {:5} quads: from masks {:.2f} us ({:.2f} G voxels/s), from "
               "ids {:.2f} us ({:.2f} G), {:.1f}x the plain mesher\n",
               name, samples.size(), quad_count / samples.size(), from_masks,
               chunk_voxels / from_masks / 1000, from_ids, chunk_voxels / from_ids / 1000, plain / from_ids);
}

/// All that a worker does for the landscape's columns.
void time_columns(const World& world) {
    std::vector<ColumnKey> keys;
    for_each_cell({{-6, 0, -6}, {6, 1, 6}}, [&](ivec3 place) { keys.push_back({0, place.x, place.z}); });
    std::vector<Neighborhood> columns;
    const double generating = milliseconds_of([&] {
        std::ranges::for_each(keys,
                              [&](const ColumnKey& key) { columns.push_back(world.neighborhood(key)); });
    });
    const double meshing = microseconds_each(columns, [&](const Neighborhood& column) {
        for (int index = 0; index < ColumnKey{}.chunk_count(); ++index) {
            std::ignore = mesh_chunk(column, index, world.blocks());
        }
    });
    fmt::print("meshing, a column of the landscape: {:.0f} us to generate, {:.0f} us to mesh and light\n",
               1000 * generating / (14 * 14), meshing);
}

} // namespace

void time_meshing(Bench& /*bench*/) {
    const World world(landscape().world);
    const std::vector<std::uint8_t> is_opaque = world.blocks().opaque_flags();
    // Three kinds of block, and slopes that give as many quads for its area as binary-greedy-meshing's
    // sample.
    const auto hills = [](ivec3 at) {
        const double height = 14 * std::sin(at.x / 23.0) * std::cos(at.z / 29.0) +
                              5 * std::sin(at.x / 7.3 + at.z / 11.0) + 2 * std::cos(at.z / 4.1 - at.x / 9.0);
        return static_cast<BlockId>(at.y < height - 4 ? 2
                                                      : (at.y < height - 1 ? 3 : (at.y < height ? 4 : air)));
    };
    const auto generated = [&](ivec3 at) { return world.get(at); };
    const auto checkers = [](ivec3 at) { return static_cast<BlockId>((at.x + at.y + at.z) & 1); };
    time_meshers("hills", cut_samples({{0, -1, 0}, {6, 1, 6}}, is_opaque, hills), is_opaque);
    time_meshers("landscape", cut_samples({{-3, 0, -3}, {3, 2, 3}}, is_opaque, generated), is_opaque);
    time_meshers("caves", cut_samples({{-3, -2, -3}, {3, 0, 3}}, is_opaque, generated), is_opaque);
    time_meshers("checkerboard", cut_samples({ivec3(0), ivec3(2)}, is_opaque, checkers), is_opaque);
    time_columns(world);
}

} // namespace tessera::bench
