#pragma once

#include "obj/parser.hpp"

namespace tessera::obj {

/// A face with more than three corners. After them there is room for all of its triangles' corners.
struct Polygon {
    std::size_t first_corner;
    std::size_t corner_count;
};

/// Overwrites each polygon in `corners` with triangles of the same winding. Polygons may be concave.
void triangulate(std::span<const Polygon> polygons, std::span<const vec3> positions,
                 std::span<Corner> corners);

} // namespace tessera::obj
