// The greedy mesher on one core, beside one that makes a quad for each face.

#include "cases.hpp"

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
double milliseconds_each(const Items& items, const Work& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int pass = 0; pass < 9; ++pass) {
        best = std::min(best, milliseconds_of([&] { std::ranges::for_each(items, work); }));
    }
    return best / static_cast<double>(items.size());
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

/// For one chunk. Its coverage is the faces that the quads span, over all of a chunk's.
Result time_mesher(const std::vector<Sample>& samples, const auto& mesher) {
    std::vector<Quad> quads;
    for (const Sample& sample : samples) {
        mesher(sample, quads);
    }
    Result result{.note = fmt::format("{} quads to a chunk", quads.size() / samples.size())};
    for (const Quad& quad : quads) {
        result.coverage +=
            quad.width * quad.height / (6 * chunk_voxels * static_cast<double>(samples.size()));
    }
    result.milliseconds = result.cpu_milliseconds = milliseconds_each(samples, [&](const Sample& sample) {
        quads.clear();
        mesher(sample, quads);
    });
    return result;
}

void time_meshers(const char* name, const std::vector<Sample>& samples,
                  std::span<const std::uint8_t> is_opaque) {
    const Result from_masks = time_mesher(samples, [&](const Sample& sample, std::vector<Quad>& quads) {
        append_greedy_quads(sample.blocks, sample.occupancy, quads);
    });
    const Result from_ids = time_mesher(samples, [&](const Sample& sample, std::vector<Quad>& quads) {
        append_greedy_quads(sample.blocks, find_occupancy(sample.blocks, is_opaque), quads);
    });
    Result plain = time_mesher(samples, [&](const Sample& sample, std::vector<Quad>& quads) {
        test::append_plain_quads(sample.blocks, is_opaque, quads);
    });
    plain.who = "plain mesher";
    Bench::report(name, plain);
    Bench::report(name, from_ids,
                  fmt::format("{}; {:.2f} billion voxels a second, or {:.2f} from masks", from_ids.note,
                              chunk_voxels / from_ids.milliseconds / 1e6,
                              chunk_voxels / from_masks.milliseconds / 1e6));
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
    const double meshing = milliseconds_each(columns, [&](const Neighborhood& column) {
        for (int index = 0; index < ColumnKey{}.chunk_count(); ++index) {
            std::ignore = mesh_chunk(column, index, world.blocks());
        }
    });
    fmt::print("meshing, a column of the landscape: {:.0f} us to generate, {:.0f} us to mesh and light\n",
               1000 * generating / (14 * 14), 1000 * meshing);
}

void time_meshing(const Options& /*options*/) {
    WorldDesc landscape;
    landscape.generator = make_landscape(landscape.blocks);
    const World world(std::move(landscape));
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

} // namespace

Cases meshing() {
    return {{"Voxels: meshing", {{ours, time_meshing}}}};
}

} // namespace tessera::bench
