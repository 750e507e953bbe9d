#pragma once

#include "tessera/draw2d/transform.hpp"

#include <bit>
#include <cstring>

namespace tessera {

/// Two points in one register, which halves the time that a quad takes.
using PointPair [[gnu::vector_size(16)]] = float;
using CornerPairs = std::array<PointPair, 2>;

/// Moves each point as a whole, where the compiler would move its floats one by one.
[[nodiscard]] inline PointPair pair_of(vec2 first, vec2 second) {
    using Halves [[gnu::vector_size(16)]] = double;
    return std::bit_cast<PointPair>(Halves{std::bit_cast<double>(first), std::bit_cast<double>(second)});
}

[[nodiscard]] inline PointPair twice(vec2 point) {
    return pair_of(point, point);
}

/// For a Quad between two points, whose source may be stored a quarter turn clockwise.
[[nodiscard]] inline CornerPairs pairs_between(vec2 from, vec2 to, bool rotated = false) {
    const PointPair box = pair_of(from, to);
    if (rotated) {
        return {__builtin_shufflevector(box, box, 0, 3, 0, 1), __builtin_shufflevector(box, box, 2, 1, 2, 3)};
    }
    return {__builtin_shufflevector(box, box, 0, 1, 2, 1), __builtin_shufflevector(box, box, 2, 3, 0, 3)};
}

[[nodiscard]] inline CornerPairs transformed(const Transform2D& by, const CornerPairs& corners) {
    const auto apply = [&](PointPair points) {
        return twice(by.x) * __builtin_shufflevector(points, points, 0, 0, 2, 2) +
               twice(by.y) * __builtin_shufflevector(points, points, 1, 1, 3, 3) + twice(by.origin);
    };
    return {apply(corners[0]), apply(corners[1])};
}

[[nodiscard]] inline CornerPairs moved(const CornerPairs& corners, vec2 offset) {
    return {corners[0] + twice(offset), corners[1] + twice(offset)};
}

/// Stores each part whole, as the queue loads it. The processor stalls over what was stored in pieces.
[[nodiscard]] inline Quad quad_of(const CornerPairs& corners, const TexelRect& source, Color color) {
    Quad quad{.color = color};
    std::memcpy(static_cast<void*>(quad.corners.data()), corners.data(), sizeof corners);
    std::memcpy(static_cast<void*>(&quad.source), &source, sizeof source);
    return quad;
}

} // namespace tessera
