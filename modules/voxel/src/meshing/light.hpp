#pragma once

#include "meshing/surroundings.hpp"

namespace tessera::voxel {

/// Gives each cell what it adds to a LightSample: nothing if it is opaque.
void flood_light(const Surroundings& around, Padded<LightSample>& light);

/// Appends a quad and its samples.
void append_lit(const Quad& quad, const Padded<LightSample>& light, LitQuads& lit);

} // namespace tessera::voxel
