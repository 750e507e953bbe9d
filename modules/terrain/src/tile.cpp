#include "tile.hpp"

#include <utility>

namespace tessera::terrain {
namespace {

using voxel::Layer;

constexpr std::size_t first_seam = voxel::layer_count;

/// A game may have destroyed it already.
void destroy(Scene& scene, Entity& entity) {
    if (scene.registry().valid(entity)) {
        scene.destroy(entity);
    }
    entity = entt::null;
}

/// The holes in cut-outs are too small to see at coarser levels, and testing for them costs time.
Layer drawn_as(std::size_t part, int level) {
    const auto layer = static_cast<Layer>(part);
    return part >= first_seam || (layer == Layer::cut_out && level > 0) ? Layer::opaque : layer;
}

} // namespace

Tile::Tile(const Stage& stage, BuiltColumn column)
    : blocks_(std::move(column.blocks)), chunks_(column.chunks.size()) {
    for (int index = 0; index < std::ssize(chunks_); ++index) {
        set_mesh(stage, index, std::move(column.chunks[index]));
    }
}

void Tile::show(const Stage& stage, std::uint8_t seams) {
    const bool appears = !std::exchange(shown_, true);
    const unsigned changed = std::exchange(seams_, seams) ^ seams;
    for (int index = 0; index < std::ssize(chunks_); ++index) {
        update_seams(stage, index, changed);
    }
    for (int index = 0; appears && index < std::ssize(chunks_); ++index) {
        const ivec3 corner = key().box().min + ivec3(0, index * voxel::chunk_side * key().scale(), 0);
        const Entity entity = chunks_[index].entity =
            stage.scene.create({.position = corner, .scale = vec3(static_cast<float>(key().scale()))});
        stage.scene.set_parent(entity, stage.root);
        for (std::size_t part = 0; part < first_seam + sides.size(); ++part) {
            place_part(stage, index, part);
        }
        if (key().level == 0) {
            stage.scene.registry().emplace<TerrainChunk>(entity,
                                                         voxel::Box{corner, corner + voxel::chunk_side});
        }
    }
}

void Tile::hide(const Stage& stage) {
    shown_ = false;
    for (Chunk& chunk : chunks_) {
        destroy(stage.scene, chunk.entity);
    }
}

void Tile::set_mesh(const Stage& stage, int index, BuiltChunk built) {
    for (std::size_t layer = 0; layer < built.mesh.size(); ++layer) {
        set_part(stage, index, layer, built.mesh[layer]);
    }
    chunks_[index].seams = std::move(built.seams);
    update_seams(stage, index, seams_);
}

void Tile::update_seams(const Stage& stage, int index, unsigned changed) {
    const voxel::LitQuads none;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if ((changed >> side & 1U) != 0) {
            set_part(stage, index, first_seam + side,
                     (seams_ >> side & 1U) != 0 ? chunks_[index].seams[side] : none);
        }
    }
}

void Tile::set_part(const Stage& stage, int index, std::size_t part, const voxel::LitQuads& quads) {
    const QuadsDesc desc{stage.atlas.material(drawn_as(part, key().level)),
                         static_cast<std::uint32_t>(key().scale())};
    chunks_[index].parts[part].geometry =
        quads.quads.empty() ? nullptr : stage.resources.create_geometry(quads, desc);
    place_part(stage, index, part);
}

void Tile::place_part(const Stage& stage, int index, std::size_t part) {
    auto& [geometry, entity] = chunks_[index].parts[part];
    destroy(stage.scene, entity);
    if (geometry && stage.scene.registry().valid(chunks_[index].entity)) {
        // Water dims the sun through the sky light instead, and glass lets it pass.
        entity = stage.scene.create(
            {}, MeshRenderer{.geometry = geometry,
                             .casts_shadows = drawn_as(part, key().level) != Layer::transparent,
                             .part_of = chunks_[index].entity});
        stage.scene.set_parent(entity, chunks_[index].entity);
    }
}

void Tile::add_to(TerrainStats& stats) const {
    stats.columns += shown_ ? 1 : 0;
    for (const Chunk& chunk : chunks_) {
        for (const Part& part : chunk.parts) {
            stats.quads += part.geometry ? part.geometry->triangle_count() / 2 : 0;
            stats.gpu_bytes += part.geometry ? part.geometry->gpu_bytes() : 0;
        }
    }
}

} // namespace tessera::terrain
