#pragma once

#include "tessera/voxel/grid.hpp"

#include <vector>

namespace tessera::voxel {

/// Whole positions, so that noise is as fine at the world's edge as at its middle.
struct Points {
    std::vector<std::int32_t> x;
    std::vector<std::int32_t> y; ///< empty for points on the map
    std::vector<std::int32_t> z;

    void add(int east, int south) {
        x.push_back(east);
        z.push_back(south);
    }
    void add(ivec3 point) {
        add(point.x, point.z);
        y.push_back(point.y);
    }
};

struct Octaves {
    int wavelength_shift = 8; ///< the longest has lattice cells of 2^shift / 5 blocks
    int count = 1;
    float gain = 0.5F;   ///< of each against the one before
    bool ridged = false; ///< sharp crests from 0 to 1, in place of swells from about -1 to 1
};

/// Gradient noise at each point. It gives the same bits on every processor.
[[nodiscard]] std::vector<float> sample_noise(const Points& points, std::uint32_t seed,
                                              const Octaves& octaves);

/// Evenly spread bits for a position.
[[nodiscard]] constexpr std::uint32_t hash(std::uint32_t seed, ivec3 position) {
    std::uint32_t bits = seed;
    for (const int coordinate : {position.x, position.y, position.z}) {
        bits = (bits ^ static_cast<std::uint32_t>(coordinate)) * 0x9E3779B1U;
        bits = (bits ^ bits >> 15U) * 0x85EBCA6BU;
        bits ^= bits >> 13U;
    }
    return bits;
}

} // namespace tessera::voxel
