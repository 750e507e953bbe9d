#version 460
// Moves vertices or, in a second run, fits the clusters' bounds around them again.

#include "lib/triangle.glsl"
#include "shared/deformation.h"

layout(local_size_x_id = 0) in;
layout(push_constant, scalar) uniform Push {
    PoseArguments args;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer WritableCluster {
    Cluster cluster;
};
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer WritableLevels {
    Level at[];
};

uint64_t address_of(uint word) {
    return uint64_t(args.words) + uint64_t(word) * 4;
}

vec3 load_vector(uint word) {
    return vec3Ptr(address_of(word)).at[0];
}

/// Adds the active targets' changes to a position, a normal and a tangent.
mat3 morph(PoseJob job, uint vertex, mat3 vectors) {
    for (uint index = 0; index < job.morph_count; ++index) {
        ActiveMorph active_morph = args.morphs.at[job.first_morph + index];
        uint word = job.rest + job.rig.morphs +
                    (active_morph.target * job.rig.vertex_count + vertex) * job.rig.morph_words;
        [[unroll]] for (uint which = 0; which < 3; ++which) {
            if (3 * which < job.rig.morph_words) {
                vectors[which] += active_morph.weight * load_vector(word + 3 * which);
            }
        }
    }
    return vectors;
}

mat3 skin(PoseJob job, uint vertex, mat3 vectors) {
    mat3x4 rows = mat3x4(0);
    float total = 0;
    for (uint index = 0; index < job.rig.influences; ++index) {
        uint word = args.words.at[job.rest + job.rig.skin + vertex * job.rig.influences + index];
        float weight = float(word >> 16);
        if (weight > 0) {
            Joint joint = args.joints.at[job.first_joint + (word & 0xFFFF)];
            rows += mat3x4(joint.rows[0], joint.rows[1], joint.rows[2]) * weight;
            total += weight;
        }
    }
    mat4x3 matrix = transpose(rows) * (1 / total);
    Placement placement = Placement(mat3(matrix), matrix[3]);
    return mat3(place_point(placement, vectors[0]), normal_matrix(placement) * vectors[1],
                placement.linear * vectors[2]);
}

void pose_vertex(PoseJob job, uint vertex) {
    bool has_normal = (job.rig.format & vertex_normal) != 0;
    uint position = job.rig.vertices + vertex * job.rig.vertex_words;
    uint tangent = position + (has_normal ? 4 : 3);
    uint rest_tangent = args.words.at[job.rest + tangent];
    mat3 vectors =
        morph(job, vertex,
              mat3(load_vector(job.rest + position), decode_normal(args.words.at[job.rest + position + 3]),
                   decode_tangent(rest_tangent)));
    if (job.first_joint != no_index) {
        vectors = skin(job, vertex, vectors);
    }
    vec3Ptr(address_of(job.target + position)).at[0] = vectors[0];
    if (has_normal) {
        args.words.at[job.target + position + 3] = encode_normal(vectors[1]);
    }
    if ((job.rig.format & vertex_tangent) != 0) {
        args.words.at[job.target + tangent] = encode_tangent(vectors[2], rest_tangent);
    }
}

const uint lanes_per_cluster = group_size / clusters_in_chunk;
shared vec3 lowest[group_size];
shared vec3 highest[group_size];

/// All clusters take the whole geometry's sphere for LOD, which keeps their choices consistent in any pose.
/// Their cones no longer hold.
void refit_clusters(PoseJob job, uint first) {
    uint lane = gl_LocalInvocationIndex;
    uint index = first + lane / lanes_per_cluster;
    uint word = job.rig.level_count * 4 + min(index, job.rig.cluster_count - 1) * cluster_words;
    Cluster cluster = ClusterPtr(address_of(job.rest + word)).at[0];
    uint self = job.target + word;
    vec3 low = vec3(1e38);
    vec3 high = vec3(-1e38);
    for (uint corner = lane % lanes_per_cluster; corner < corner_count(cluster);
         corner += lanes_per_cluster) {
        vec3 position =
            load_vector(self + cluster.vertices + args.words.at[job.rest + word + cluster.corners + corner]);
        low = min(low, position);
        high = max(high, position);
    }
    lowest[lane] = low;
    highest[lane] = high;
    barrier();
    if (lane % lanes_per_cluster == 0 && index < job.rig.cluster_count) {
        for (uint other = 1; other < lanes_per_cluster; ++other) {
            low = min(low, lowest[lane + other]);
            high = max(high, highest[lane + other]);
        }
        cluster.bounds = vec4((low + high) / 2, distance(low, high) / 2);
        cluster.cone = vec4(0, 0, 0, 1);
        cluster.self_bounds = job.bounds;
        cluster.parent_bounds = job.bounds;
        cluster.self_error *= job.scale;
        cluster.parent_error *= job.scale;
        WritableCluster(address_of(self)).cluster = cluster;
        if (index < job.rig.level_count) { // no level is empty, so there are clusters enough
            Level level = LevelPtr(address_of(job.rest)).at[index];
            WritableLevels(address_of(job.target)).at[index] =
                Level(level.first_cluster, level.cluster_count, level.from * job.scale, level.to * job.scale);
        }
    }
    barrier();
}

void run_chunk(PoseChunk chunk) {
    PoseJob job = args.jobs.at[chunk.job];
    if (has_option(pose_refits)) {
        refit_clusters(job, chunk.first);
        return;
    }
    uint end = min(chunk.first + vertices_in_chunk, job.rig.vertex_count);
    for (uint vertex = chunk.first + gl_LocalInvocationIndex; vertex < end; vertex += group_size) {
        pose_vertex(job, vertex);
    }
}

void main() {
    UNIFORM_LOOP(item, gl_WorkGroupID.x, args.chunk_count, gl_NumWorkGroups.x,
                 run_chunk(args.chunks.at[item]));
}
