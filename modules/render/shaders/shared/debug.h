// What the kernel behind the debug views takes.
#ifndef TESSERA_SHARED_DEBUG_H
#define TESSERA_SHARED_DEBUG_H

#include "shared/visibility.h"

BEGIN_SHARED

// As in DebugView.
const uint debug_normals = 1;
const uint debug_depth = 2;
const uint debug_wireframe = 3;
const uint debug_clusters = 4;
const uint debug_lod = 5;
const uint debug_rasteriser = 6;

struct DebugArguments {
    Scene scene;
    ViewPtr view;
    SlotPtr slots;
    uint64_tPtr visibility;
    float nearest; ///< of the scene, along the view's axis
    float farthest;
    uint routing; ///< the `raster_` options that send triangles to the hardware
    uint target;
};

END_SHARED
#endif
