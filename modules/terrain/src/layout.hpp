#pragma once

#include "tessera/terrain/terrain.hpp"

#include <entt/container/dense_map.hpp>
#include <entt/container/dense_set.hpp>

namespace tessera::terrain {

using voxel::ColumnKey;

struct KeyHash {
    std::size_t operator()(const ColumnKey& key) const {
        return (key.x * 0x9E3779B97F4A7C15ULL + key.z * 0xC2B2AE3D27D4EB4FULL +
                key.level * 0x165667B19E3779F9ULL) >>
               32U;
    }
};

using KeySet = entt::dense_set<ColumnKey, KeyHash>;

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
