#pragma once

#include "obj/parser.hpp"

#include <memory_resource>

namespace tessera::obj {

/// A face with more than three corners. After them there is room for all of its triangles' corners.
struct Polygon {
    std::size_t first_corner;
    std::size_t corner_count;
};

/// Overwrites each polygon in `corners` with triangles of the same winding. Polygons may be concave.
/// Throws for one that would take too long.
void triangulate(std::span<const Polygon> polygons, std::span<const vec3> positions,
                 std::span<Corner> corners,
                 std::pmr::memory_resource* memory = std::pmr::get_default_resource());

} // namespace tessera::obj
