#ifndef TESSERA_FORWARD_H
#define TESSERA_FORWARD_H

#include "shared/shading.h"

BEGIN_SHARED

// Options, above those of shading.
const uint forward_masked = 1U << 16U;
const uint forward_blended = 1U << 17U;
const uint forward_linear = 1U << 18U; ///< the attachment encodes, so that layers blend in linear light
const uint forward_tangents = 1U << 19U;
const uint forward_matrices = 1U << 20U; ///< places are 4x3 matrices, and not offsets
const uint forward_skinned = 1U << 21U;  ///< each vertex has four joints
const uint forward_quads = 1U << 22U;    ///< `positions` is a geometry of voxel quads, as the engine packs it

struct ForwardMesh {
    floatPtr positions;
    floatPtr normals;
    floatPtr tangents;
    floatPtr uvs;
    uintPtr joints;
    floatPtr weights;
    floatPtr places; ///< `joint_count` for each instance
    vec4 chunk;      ///< the corner and the scale of quads
    uint joint_count;
    uint id;
};

struct ForwardArguments {
    ViewPtr view;
    ShadeInputsPtr inputs;
    MaterialPtr materials;
    ForwardMesh mesh;
    uint material;
};

END_SHARED
#endif
