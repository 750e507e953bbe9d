#pragma once

#include "tessera/terrain/terrain.hpp"

#include <unordered_set>

namespace tessera::terrain {

using voxel::ColumnKey;

struct KeyHash {
    std::size_t operator()(const ColumnKey& key) const {
        return (static_cast<std::size_t>(key.x) * 0x9E3779B1U + static_cast<std::size_t>(key.z)) * 8 +
               key.level;
    }
};

using KeySet = std::unordered_set<ColumnKey, KeyHash>;

inline constexpr std::array sides{voxel::Face::negative_x, voxel::Face::positive_x, voxel::Face::negative_z,
                                  voxel::Face::positive_z};

/// Which columns to draw, from a quadtree that is finer near the cameras. No two overlap, and one gives way
/// only when what replaces it is ready, so changing level never opens a hole.
struct Layout {
    KeySet shown;
    KeySet waiting;                 ///< ready, but their siblings are not
    std::vector<ColumnKey> missing; ///< nearest first

    /// For each column that is shown, a bit for each of `sides` on which one of another level is.
    [[nodiscard]] std::vector<std::pair<ColumnKey, std::uint8_t>> find_seams() const;
};

/// `cameras` are in the world's coordinates.
[[nodiscard]] Layout plan_layout(std::span<const dvec3> cameras, const TerrainSettings& settings,
                                 const KeySet& ready);

} // namespace tessera::terrain
