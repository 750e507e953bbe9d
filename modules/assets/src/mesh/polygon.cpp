#include "obj/triangulate.hpp"
#include "tessera/assets/shapes.hpp"

#include <algorithm>

namespace tessera::shapes {

std::vector<std::uint32_t> triangulate(std::span<const vec2> outline) {
    if (outline.size() < 3) {
        return {};
    }
    std::vector<vec3> positions;
    std::vector<obj::Corner> corners(3 * (outline.size() - 2));
    for (std::uint32_t index = 0; index < outline.size(); ++index) {
        positions.emplace_back(outline[index], 0);
        corners[index].position = index;
    }
    const obj::Polygon whole{0, outline.size()};
    obj::triangulate(std::span(&whole, outline.size() > 3 ? 1 : 0), positions, corners);
    std::vector<std::uint32_t> indices(corners.size());
    std::ranges::transform(corners, indices.begin(), &obj::Corner::position);
    return indices;
}

} // namespace tessera::shapes
