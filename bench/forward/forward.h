#include "shared/shading.h"

BEGIN_SHARED

struct ForwardArguments {
    ViewPtr view;
    ShadeInputsPtr inputs;
    floatPtr positions;
    floatPtr normals;
    floatPtr offsets; ///< of the instances, from the camera
    vec3 base_color;
    float roughness;
};

END_SHARED
