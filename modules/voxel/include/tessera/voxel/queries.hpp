#pragma once

#include "tessera/voxel/world.hpp"

namespace tessera::voxel {

struct RayHit {
    ivec3 position{0};
    BlockId block = air;
    ivec3 normal{0}; ///< of the face that was hit, or zero if the ray started inside the block
    double distance = 0;
};

/// The first solid block within `reach`, which is at most 65,536.
[[nodiscard]] std::optional<RayHit> cast_ray(const World& world, const dvec3& origin, const dvec3& direction,
                                             double reach);

/// Whether a box reaches into a solid block. Touching one does not count.
[[nodiscard]] bool overlaps_solid(const World& world, const Bounds& box);

struct Slide {
    dvec3 moved{0};
    glm::bvec3 blocked{false};
};

/// Moves a box as far as solid blocks allow, along y, then x, then z. No speed lets it pass through one, and
/// it can leave those that it starts in.
[[nodiscard]] Slide slide_box(const World& world, const Bounds& box, const dvec3& motion);

} // namespace tessera::voxel
