// Skinning and morphing. A posed geometry is a copy of its rig's rest data, which these kernels overwrite, so
// the passes that draw it need not know that it moves.
#ifndef TESSERA_SHARED_DEFORMATION_H
#define TESSERA_SHARED_DEFORMATION_H

#include "shared/scene.h"

BEGIN_SHARED

/// Where things are in a rig, in words from its start. The vertices and clusters are at the same places in a
/// copy.
struct RigLayout {
    uint level_count;
    uint cluster_count;
    uint vertices;
    uint vertex_count;
    uint vertex_words;
    uint format;
    uint skin; ///< for each vertex, `influences` words of joint | weight << 16
    uint influences;
    uint morphs;      ///< for each target and vertex, the change in position, normal and tangent
    uint morph_words; ///< 3, 6 or 9: how many of those floats there are
};

struct PoseJob {
    vec4 bounds; ///< of the whole geometry in this pose
    RigLayout rig;
    uint rest; ///< first words in the pool
    uint target;
    uint first_joint; ///< no_index without a skin
    uint first_morph;
    uint morph_count;
    float scale; ///< the most that any joint stretches
};
READ_POINTER(PoseJob, 80, 16)

struct Joint {
    vec4 rows[3];
};
READ_POINTER(Joint, 48, 16)

struct ActiveMorph {
    uint target;
    float weight;
};
READ_POINTER(ActiveMorph, 8, 8)

/// What one workgroup does: some vertices or clusters of one job.
struct PoseChunk {
    uint job;
    uint first;
};
READ_POINTER(PoseChunk, 8, 8)

const uint vertices_in_chunk = 256;
const uint clusters_in_chunk = 8;

const uint pose_refits = 1;

struct PoseArguments {
    uintPtr words;
    PoseJobPtr jobs;
    PoseChunkPtr chunks;
    JointPtr joints;
    ActiveMorphPtr morphs;
    uint chunk_count;
};

END_SHARED
#endif
