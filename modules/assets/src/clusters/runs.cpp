#include "clusters/runs.hpp"

#include "tessera/core/memory.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <array>

namespace tessera {
namespace {

constexpr std::size_t triangles_in_task = 16384;
constexpr std::size_t most_samples = 256;

struct PlacedTriangle {
    vec3 place;
    std::uint32_t triangle;
};

using Triangles = std::span<PlacedTriangle>;

/// The `index`-th of samples that spread evenly, and fall in step with no pattern of rows.
const vec3& sample(Triangles triangles, std::size_t index) {
    const auto share = static_cast<std::uint32_t>((index + 1) * 0x9E3779B9U);
    return triangles[triangles.size() * share >> 32U].place;
}

int longest_axis(Triangles triangles) {
    vec3 low = triangles[0].place;
    vec3 high = low;
    for (std::size_t index = 0; index < std::min(triangles.size() / 4, most_samples); ++index) {
        low = glm::min(low, sample(triangles, index));
        high = glm::max(high, sample(triangles, index));
    }
    const vec3 size = high - low;
    const int longer = size.x >= size.y ? 0 : 1;
    return size[longer] >= size.z ? longer : 2;
}

/// Returns how many lie before `pivot`. Unlike std::partition, it has no branch to guess wrong.
std::size_t move_to_front(Triangles triangles, int axis, float pivot) {
    std::size_t count = 0;
    for (PlacedTriangle& triangle : triangles) {
        const bool is_before = (&triangle.place.x)[axis] < pivot;
        std::swap(triangle, triangles[count]);
        count += is_before ? 1 : 0;
    }
    return count;
}

/// Moves the first `count` along the axis to the front. As in Floyd and Rivest 1975, samples give a pivot
/// just beside the cut, so that little is left after two passes.
void cut(Triangles triangles, int axis, std::size_t count) {
    while (triangles.size() > 32) {
        std::array<float, most_samples> keys;
        const std::size_t samples = std::clamp<std::size_t>(triangles.size() / 64, 7, most_samples);
        for (std::size_t index = 0; index < samples; ++index) {
            keys[index] = sample(triangles, index)[axis];
        }
        const std::size_t beside = count * samples / triangles.size();
        const std::size_t rank = 2 * beside < samples ? beside + 1 + samples / 32 : beside - 1 - samples / 32;
        std::nth_element(keys.data(), &keys[rank], keys.data() + samples);
        const std::size_t before = move_to_front(triangles, axis, keys[rank]);
        const std::size_t size = triangles.size();
        triangles = count < before ? triangles.first(before) : triangles.subspan(before);
        count -= count < before ? 0 : before;
        if (triangles.size() > size - size / 32) {
            break; // too many are equal
        }
    }
    std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(count), {},
                             [axis](const PlacedTriangle& triangle) { return (&triangle.place.x)[axis]; });
}

/// Halves along the longest axis until the runs are left.
void sort_into_runs(Triangles triangles, std::size_t run) {
    if (triangles.size() <= run) {
        return;
    }
    const std::size_t half = divide_up(triangles.size(), run) / 2 * run;
    cut(triangles, longest_axis(triangles), half);
    call_both([&] { sort_into_runs(triangles.first(half), run); },
              [&] { sort_into_runs(triangles.subspan(half), run); }, triangles.size() > triangles_in_task);
}

} // namespace

std::vector<std::uint32_t> in_runs(std::span<const vec3> positions, std::span<const std::uint32_t> indices,
                                   std::size_t run) {
    const std::size_t count = indices.size() / 3;
    std::vector<PlacedTriangle> triangles = zeros<PlacedTriangle>(count);
    parallel_ranges(count, triangles_in_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            const auto third = [&](std::size_t corner) {
                return positions[indices[(triangle * 3) + corner]] * (1.0F / 3);
            };
            triangles[triangle] = {third(0) + third(1) + third(2), static_cast<std::uint32_t>(triangle)};
        }
    });
    sort_into_runs(triangles, run);
    std::vector<std::uint32_t> sorted = zeros<std::uint32_t>(indices.size());
    parallel_ranges(count, triangles_in_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            std::copy_n(&indices[std::size_t{triangles[index].triangle} * 3], 3, &sorted[index * 3]);
        }
    });
    return sorted;
}

} // namespace tessera
