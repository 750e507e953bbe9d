#include "shared/shading.h"

BEGIN_SHARED

// Options, beside those of shading.
const uint forward_masked = 256;
const uint forward_blended = 512;
const uint forward_linear = 1024; ///< the attachment encodes, so that layers blend in linear light

struct ForwardArguments {
    ViewPtr view;
    ShadeInputsPtr inputs;
    MaterialPtr materials;
    floatPtr positions;
    floatPtr normals;
    floatPtr uvs;
    floatPtr offsets; ///< of the instances, from the camera
    uint material;
};

END_SHARED
