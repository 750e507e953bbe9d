#pragma once

#include "tessera/core/math.hpp"

#include <array>

namespace tessera {
using glm::ivec3;
} // namespace tessera

/// The block at (x, y, z) fills the unit cube from there to (x + 1, y + 1, z + 1).
namespace tessera::voxel {

enum class Face : std::uint8_t { negative_x, positive_x, negative_y, positive_y, negative_z, positive_z };

inline constexpr std::array all_faces{Face::negative_x, Face::positive_x, Face::negative_y,
                                      Face::positive_y, Face::negative_z, Face::positive_z};

[[nodiscard]] constexpr int index_of(Face face) {
    return static_cast<int>(face);
}
[[nodiscard]] constexpr int axis_of(Face face) {
    return index_of(face) / 2;
}
[[nodiscard]] constexpr bool is_positive(Face face) {
    return index_of(face) % 2 == 1;
}

/// Steps to the cells that share a face, in the order of Face.
inline constexpr std::array<ivec3, 6> neighbors_6{
    {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};
/// And to those that share at least a corner, in cache order.
inline constexpr std::array<ivec3, 26> neighbors_26 = [] {
    std::array<ivec3, 26> steps{};
    for (int index = 0; index < 26; ++index) {
        const int place = index < 13 ? index : index + 1;
        steps[index] = {place % 3 - 1, place / 9 - 1, place / 3 % 3 - 1};
    }
    return steps;
}();
inline constexpr std::array<ivec2, 4> neighbors_4{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
inline constexpr std::array<ivec2, 8> neighbors_8{
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

[[nodiscard]] constexpr ivec3 normal_of(Face face) {
    return neighbors_6[index_of(face)];
}

/// The cells from `min` up to, but not including, `max`.
struct Box {
    ivec3 min{0};
    ivec3 max{0};

    [[nodiscard]] static Box around(ivec3 cell) { return {cell, cell + 1}; }

    [[nodiscard]] bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }
    [[nodiscard]] ivec3 size() const { return max - min; }
    [[nodiscard]] double volume() const {
        const dvec3 sides = dvec3(max) - dvec3(min);
        return empty() ? 0 : sides.x * sides.y * sides.z;
    }
    [[nodiscard]] bool contains(ivec3 cell) const {
        return glm::all(glm::greaterThanEqual(cell, min)) && glm::all(glm::lessThan(cell, max));
    }
    [[nodiscard]] Box intersection(const Box& other) const {
        return {glm::max(min, other.min), glm::min(max, other.max)};
    }
    [[nodiscard]] Box hull(const Box& other) const {
        return empty() ? other : Box{glm::min(min, other.min), glm::max(max, other.max)};
    }
    [[nodiscard]] Box moved(ivec3 offset) const { return {min + offset, max + offset}; }
    [[nodiscard]] Box grown(int cells) const { return {min - cells, max + cells}; }
    /// The cells of a grid 2^`shift` times as coarse that it touches.
    [[nodiscard]] Box coarsened(int shift) const {
        return empty() ? Box{} : Box{min >> shift, ((max - 1) >> shift) + 1};
    }

    bool operator==(const Box&) const = default;
};

/// Calls `visit(cell)` in cache order: x runs fastest, then z, then y.
template <typename Visit>
void for_each_cell(const Box& box, Visit&& visit) {
    for (int y = box.min.y; y < box.max.y; ++y) {
        for (int z = box.min.z; z < box.max.z; ++z) {
            for (int x = box.min.x; x < box.max.x; ++x) {
                visit(ivec3(x, y, z));
            }
        }
    }
}

} // namespace tessera::voxel
