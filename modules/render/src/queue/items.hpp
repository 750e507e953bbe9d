#pragma once

#include "shared/queue.h"
#include "tessera/render/commands.hpp"

#include <bit>
#include <cstring>

namespace tessera::render {

/// Two points in one register.
using PointPair [[gnu::vector_size(16)]] = float;

/// To the 1/256 pixel that rasterisers work in, so that corners which differ by rounding errors meet.
template <typename Points>
[[nodiscard]] Points snap(Points points) {
    constexpr float steps_by_a_256th = 49152;
    return points + steps_by_a_256th - steps_by_a_256th;
}

/// Member by member, because a wider load of what the caller has just stored would stall.
inline void set_quad(shader::Item& item, const Quad& quad) {
    std::memcpy(item.corners, quad.corners.data(), sizeof item.corners);
    std::memcpy(static_cast<void*>(&item.words), &quad.source, sizeof quad.source);
    item.words.z = std::bit_cast<std::uint32_t>(quad.color);
}

struct FinishedItem {
    std::array<PointPair, 2> corners;
    std::uint32_t paint;
};

/// A snapped quad's flags.
[[nodiscard]] inline std::uint32_t flags_of(const std::array<PointPair, 2>& corners,
                                            std::uint32_t source_size) {
    const PointPair corner = __builtin_shufflevector(corners[0], corners[0], 0, 1, 0, 1);
    const PointPair sides =
        __builtin_shufflevector(corners[0], corners[1], 2, 3, 6, 7) - corner; // across, down
    const bool upright = (sides[1] == 0 && sides[2] == 0) || (sides[0] == 0 && sides[3] == 0);
    // Squared lengths.
    const PointPair squares = sides * sides;
    const vec2 pixels(squares[0] + squares[1], squares[2] + squares[3]);
    const vec2 source(source_size & 0xFFFFU, source_size >> 16U);
    const vec2 texels = source * source;
    const vec2 one_tap = pixels * (shader::texels_per_tap * shader::texels_per_tap);
    constexpr float steps_by_one = 12582912;
    const auto whole = corner + steps_by_one - steps_by_one == corner;
    const std::uint32_t exact = upright && pixels == texels ? whole[0] & whole[1] & shader::item_exact : 0;
    return exact | (upright ? 0 : shader::item_slanted) |
           (texels.x > one_tap.x || texels.y > one_tap.y ? shader::item_minified : 0);
}

/// Copies an item to `place`, snapped and with its flags. That is left to the stages that run on all cores,
/// as recording does not. No whole copy is made on the way, because loading what was stored in parts stalls.
inline FinishedItem write_finished(const shader::Item& item, std::byte* place) {
    FinishedItem result{std::bit_cast<std::array<PointPair, 2>>(item.corners), item.paint};
    if ((item.paint & shader::item_triangle) == 0) {
        result.corners = {snap(result.corners[0]), snap(result.corners[1])};
        result.paint |= flags_of(result.corners, item.words.y);
    }
    std::memcpy(place, result.corners.data(), sizeof result.corners);
    std::memcpy(place + offsetof(shader::Item, words), &item.words, sizeof item.words);
    std::memcpy(place + offsetof(shader::Item, paint), &result.paint, sizeof result.paint);
    return result;
}

} // namespace tessera::render
