// Copies of the small images that every lit pixel samples, for a CPU to filter in the shader itself. Calling
// the driver's sampler there costs several times as much.
#ifndef TESSERA_SHARED_LIGHT_TABLE_H
#define TESSERA_SHARED_LIGHT_TABLE_H

#include "shared/prelude.h"

BEGIN_SHARED

// An entry of a table is two words: a texel and the one to its right. The BRDF's texels are two 16-bit
// shares. An environment's are E5B9G9R9. Its specular levels and then its irradiance lie one below the other,
// each with its six faces side by side, and each face has a border that holds the values on its edges.

const uint environment_levels = 6;
const uint irradiance_side = 16;
const uint brdf_table_side = 32;

/// Entries in a row, for specular faces of `side` texels.
SHARED_FUNCTION uint light_table_pitch(uint side) {
    return 6 * (side + 2);
}

/// The irradiance counts as the level after the last.
SHARED_FUNCTION uint light_table_row(uint side, uint level) {
    return 2 * (side - (side >> level) + level);
}

END_SHARED
#endif
