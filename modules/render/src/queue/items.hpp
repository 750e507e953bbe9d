#pragma once

#include "shared/queue.h"
#include "tessera/render/commands.hpp"

#include <bit>
#include <cstring>

namespace tessera::render {

/// To the 1/256 pixel that rasterisers work in, so that corners which differ by rounding errors meet.
[[nodiscard]] inline vec2 snap(vec2 point) {
    constexpr float steps_by_a_256th = 49152;
    return point + steps_by_a_256th - steps_by_a_256th;
}

/// Member by member, because a wider load of what the caller has just stored would stall.
inline void set_quad(shader::Item& item, const Quad& quad) {
    std::memcpy(item.corners, quad.corners.data(), sizeof item.corners);
    const auto source = std::bit_cast<std::uint64_t>(quad.source);
    item.words = {source, source >> 32U, std::bit_cast<std::uint32_t>(quad.color)};
}

/// Snaps a quad and sets its flags. That is left to the stages that run on all cores, as recording does not.
[[nodiscard]] inline shader::Item finished(shader::Item item) {
    if ((item.paint & shader::item_triangle) != 0) {
        return item;
    }
    for (vec2& corner : item.corners) {
        corner = snap(corner);
    }
    const vec2 corner = item.corners[0];
    const vec2 across = item.corners[1] - corner;
    const vec2 down = item.corners[3] - corner;
    const bool upright = (across.y == 0 && down.x == 0) || (across.x == 0 && down.y == 0);
    // Squared lengths.
    const vec2 pixels(glm::dot(across, across), glm::dot(down, down));
    const vec2 source(item.words.y & 0xFFFFU, item.words.y >> 16U);
    const vec2 texels = source * source;
    const vec2 one_tap = pixels * (shader::texels_per_tap * shader::texels_per_tap);
    constexpr float steps_by_one = 12582912;
    const bool exact = upright && pixels == texels && corner + steps_by_one - steps_by_one == corner;
    item.paint |= (exact ? shader::item_exact : 0) | (upright ? 0 : shader::item_slanted) |
                  (texels.x > one_tap.x || texels.y > one_tap.y ? shader::item_minified : 0);
    return item;
}

} // namespace tessera::render
