#pragma once

#include "harness.hpp"

namespace tessera::bench {

/// The built-in world, with seed 0.
[[nodiscard]] TerrainDesc landscape();

void time_meshing(Bench& bench);
void time_voxel_views(Bench& bench);
void time_voxel_cave(Bench& bench);
void time_voxel_flight(Bench& bench);
void time_voxel_edits(Bench& bench);

} // namespace tessera::bench
