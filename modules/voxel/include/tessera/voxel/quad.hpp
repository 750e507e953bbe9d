#pragma once

#include "tessera/voxel/grid.hpp"

#include <vector>

namespace tessera::voxel {

inline constexpr int chunk_shift = 5;
inline constexpr int chunk_side = 1 << chunk_shift;

/// The axes along which a face's width and height run.
[[nodiscard]] constexpr int width_axis(Face face) {
    return axis_of(face) == 0 ? 2 : 0;
}
[[nodiscard]] constexpr int height_axis(Face face) {
    return axis_of(face) == 1 ? 2 : 1;
}

/// A rectangle of like faces in a chunk.
struct Quad {
    std::uint8_t x = 0; ///< the lowest of the cells that it belongs to
    std::uint8_t y = 0;
    std::uint8_t z = 0;
    Face face = Face::negative_x;
    std::uint8_t width = 1;
    std::uint8_t height = 1;
    std::uint16_t kind = 0; ///< a block, or in a LitQuads a texture

    [[nodiscard]] Box cells() const {
        Box box = Box::around({x, y, z});
        box.max[width_axis(face)] += width - 1;
        box.max[height_axis(face)] += height - 1;
        return box;
    }
    /// The rectangle itself, as a box with no thickness.
    [[nodiscard]] Box rectangle() const {
        Box box = cells();
        const int axis = axis_of(face);
        box.min[axis] = box.max[axis] = is_positive(face) ? box.max[axis] : box.min[axis];
        return box;
    }

    bool operator==(const Quad&) const = default;
};
static_assert(sizeof(Quad) == 8);

/// The sum over the open cells among the four that touch a point of a face from the front: of their sky
/// light, of their block light, and of 1. The fewer there are, the more the point is occluded.
using LightSample = std::uint16_t;

inline constexpr int sky_light_shift = 0;
inline constexpr int block_light_shift = 6;
inline constexpr int open_cells_shift = 12;

/// Quads with the light that falls on them. Shading reads it from a lattice, so it never splits a quad.
struct LitQuads {
    std::vector<Quad> quads; ///< those that face one way should be together
    /// Where each quad's samples end. It has (width + 1) x (height + 1), row by row, or one if all are equal.
    std::vector<std::uint32_t> sample_ends;
    std::vector<LightSample> samples;

    bool operator==(const LitQuads&) const = default;
};

} // namespace tessera::voxel
