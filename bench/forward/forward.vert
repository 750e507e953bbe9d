#version 460
#include "lib/quad.glsl"

#define VARYING out
#include "stages.glsl"

READ_POINTER(vec4, 16, 4)
READ_POINTER(uvec2, 8, 4)
READ_POINTER(mat4x3, 48, 16)

/// A geometry's quads follow each other, whichever cluster they are in.
void place_quad(ForwardMesh mesh) {
    uint first = LevelPtr(mesh.positions).at[0].first_cluster;
    Cluster cluster = ClusterPtr(uint64_t(mesh.positions) + 4 * first).at[0];
    PackedQuad own =
        PackedQuadPtr(uint64_t(mesh.positions) + 4 * (first + cluster.vertices)).at[gl_VertexIndex / 4];
    uint corner = gl_VertexIndex % 4;
    position = mesh.chunk.xyz + mesh.chunk.w * quad_corner(own, corner, vec3(0));
    normal = vec3(equal(uvec3(quad_face(own) >> 1), uvec3(0, 1, 2))) * ((quad_face(own) & 1) != 0 ? 1 : -1);
    uv = vec2(corner & 1, ~corner >> 1 & 1) * quad_size(own);
    quad = uvec4(own.place, own.look, first + cluster.corners, cluster.triangles);
}

mat4x3 find_matrix(ForwardMesh mesh) {
    mat4x3Ptr matrices = mat4x3Ptr(mesh.places);
    if (!has_option(forward_skinned)) {
        return matrices.at[gl_InstanceIndex];
    }
    uvec2 pairs = uvec2Ptr(mesh.joints).at[gl_VertexIndex];
    uvec4 joints = gl_InstanceIndex * mesh.joint_count + (pairs.xxyy >> uvec4(0, 16, 0, 16) & 0xFFFF);
    vec4 weights = vec4Ptr(mesh.weights).at[gl_VertexIndex];
    return matrices.at[joints.x] * weights.x + matrices.at[joints.y] * weights.y +
           matrices.at[joints.z] * weights.z + matrices.at[joints.w] * weights.w;
}

void place_vertex(ForwardMesh mesh) {
    position = vec3Ptr(mesh.positions).at[gl_VertexIndex];
    normal = vec3Ptr(mesh.normals).at[gl_VertexIndex];
    uv = has_feature(feature_maps) ? vec2Ptr(mesh.uvs).at[gl_VertexIndex] : vec2(0);
    mat4x3 matrix = mat4x3(1);
    if (has_option(forward_matrices)) {
        matrix = find_matrix(mesh);
        position = matrix * vec4(position, 1);
        normal = mat3(matrix) * normal;
    } else {
        position += vec3Ptr(mesh.places).at[gl_InstanceIndex];
    }
    if (has_option(forward_tangents)) {
        vec4 own = vec4Ptr(mesh.tangents).at[gl_VertexIndex];
        tangent = vec4(mat3(matrix) * own.xyz, own.w);
    }
}

void main() {
    View view = args.view.at[0];
    if (has_option(forward_quads)) {
        place_quad(args.mesh);
    } else {
        place_vertex(args.mesh);
    }
    position -= view.origin_high;
    gl_Position = view.clip_from_relative * vec4(position, 1) * vec4(2.0 / view.size, 1, 1);
}
