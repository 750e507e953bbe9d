#include "obj/triangulate.hpp"
#include "tessera/assets/shapes.hpp"

#include <algorithm>

namespace tessera::shapes {

std::pmr::vector<std::uint32_t> triangulate(std::span<const vec2> outline,
                                            std::pmr::memory_resource* memory) {
    if (outline.size() < 3) {
        return {};
    }
    std::pmr::vector<vec3> positions(outline.size(), memory);
    std::pmr::vector<obj::Corner> corners(3 * (outline.size() - 2), memory);
    for (std::uint32_t index = 0; index < outline.size(); ++index) {
        positions[index] = vec3(outline[index], 0);
        corners[index].position = index;
    }
    const obj::Polygon whole{0, outline.size()};
    obj::triangulate(std::span(&whole, outline.size() > 3 ? 1 : 0), positions, corners, memory);
    std::pmr::vector<std::uint32_t> indices(corners.size(), memory);
    std::ranges::transform(corners, indices.begin(), &obj::Corner::position);
    return indices;
}

} // namespace tessera::shapes
