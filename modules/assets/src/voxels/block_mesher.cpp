#include "tessera/assets/voxels.hpp"

namespace tessera {
namespace {

using namespace voxel;

constexpr float overlap = 0.004F;

/// The overlap stops at `limits`, so that the mesh has the exact size of its blocks.
void append_quad(MeshData& mesh, Face face, const Box& rectangle, float growth, const Box& limits) {
    const vec3 normal = normal_of(face);
    vec3 up(0);
    up[height_axis(face)] = 1;
    const vec3 right = glm::cross(up, normal);
    const vec3 center = vec3(rectangle.min + rectangle.max) / 2.0F;
    const vec3 half = vec3(rectangle.size()) / 2.0F + growth;

    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const vec3& towards : {-right - up, right - up, right + up, up - right}) {
        const vec3 position = glm::clamp(center + towards * half, vec3(limits.min), vec3(limits.max));
        mesh.positions.push_back(position);
        mesh.normals.push_back(normal);
        mesh.uv0.emplace_back(glm::dot(position, right), -glm::dot(position, up));
    }
    mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

} // namespace

void BlockMesher::add(ivec3 cell, BlockId block) {
    box_ = box_.hull(Box::around(cell));
    for_each_cell(Box::around(cell).grown(1).coarsened(chunk_shift), [&](ivec3 chunk) {
        chunks_[{chunk.x, chunk.y, chunk.z}].push_back(
            {static_cast<std::uint16_t>(padded_index(cell - chunk * chunk_side)), block});
    });
}

void BlockMesher::mesh_chunks(std::span<const std::uint8_t> is_opaque,
                              const std::function<void(ivec3, std::span<const Quad>)>& visit) const {
    std::vector<Quad> quads;
    for (const auto& [chunk, cells] : chunks_) {
        const ivec3 corner = ivec3(chunk[0], chunk[1], chunk[2]) * chunk_side;
        if (box_.intersection({corner, corner + chunk_side}).empty()) {
            continue;
        }
        Padded<BlockId> blocks{};
        for (const Cell& cell : cells) {
            blocks[cell.index] = cell.block;
        }
        quads.clear();
        append_greedy_quads(blocks, find_occupancy(blocks, is_opaque), quads);
        visit(corner, quads);
    }
}

std::uint64_t BlockMesher::count_triangles(std::span<const std::uint8_t> is_opaque) const {
    std::uint64_t count = 0;
    mesh_chunks(is_opaque, [&](ivec3, std::span<const Quad> quads) { count += 2 * quads.size(); });
    return count;
}

std::map<std::uint16_t, MeshData> BlockMesher::build(std::span<const std::uint8_t> is_opaque,
                                                     const PartOf& part_of) const {
    std::map<std::uint16_t, MeshData> meshes;
    mesh_chunks(is_opaque, [&](ivec3 corner, std::span<const Quad> quads) {
        for (const Quad& quad : quads) {
            append_quad(meshes[part_of(quad.kind, quad.face)], quad.face, quad.rectangle().moved(corner),
                        is_opaque[quad.kind] != 0 ? overlap : 0, box_);
        }
    });
    return meshes;
}

} // namespace tessera
