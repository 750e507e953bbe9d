// Voxel quads, the second kind of geometry. A cluster of them has the format `vertex_quads`. Its `vertices`
// lead to the quads and its `corners` to their 16-bit light samples, and `triangles` says how often a texture
// repeats along a cell.
#ifndef TESSERA_SHARED_QUAD_H
#define TESSERA_SHARED_QUAD_H

#include "shared/prelude.h"

BEGIN_SHARED

const uint quads_per_cluster = 32;

struct PackedQuad {
    uint place; ///< five bits each for x, y, z, width - 1 and height - 1; three for the face; one if evenly
                ///< lit
    uint look;  ///< the atlas tile, and above it the first light sample
};
READ_POINTER(PackedQuad, 8, 8)

const uint quad_field_bits = 5;
const uint quad_face_shift = 25;
const uint quad_evenly_lit = 1U << 28U;
const uint quad_tile_bits = 12;
const uint quad_atlas_columns = 16;
/// Of each of the sums in a light sample: sky light, block light and open cells.
const uint light_sum_bits = 6;

END_SHARED
#endif
