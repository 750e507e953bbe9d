#pragma once

#include "atlas.hpp"
#include "builder.hpp"

namespace tessera::terrain {

/// What all the tiles of a terrain draw with.
struct Stage {
    Scene& scene;
    Resources& resources;
    Entity root;
    const Atlas& atlas;
};

/// One column on the GPU, and its entities while it is shown.
class Tile {
public:
    Tile(const Stage& stage, BuiltColumn column);

    /// Creates the entities, if it has none, and closes the `sides` whose bits are set.
    void show(const Stage& stage, std::uint8_t seams);
    void hide(const Stage& stage);
    /// After an edit: first the blocks, then the mesh of each chunk that it reaches.
    void set_blocks(voxel::Neighborhood blocks) { blocks_ = std::move(blocks); }
    void set_mesh(const Stage& stage, int index, BuiltChunk built);

    [[nodiscard]] const voxel::Neighborhood& blocks() const { return blocks_; }
    [[nodiscard]] Entity chunk_entity(int index) const { return chunks_[index].entity; }
    void add_to(TerrainStats& stats) const;

private:
    struct Part {
        Ref<Geometry> geometry;
        Entity entity = entt::null;
    };

    struct Chunk {
        Entity entity = entt::null;
        std::array<Part, voxel::layer_count + sides.size()> parts; ///< by layer, and then by side
        std::array<voxel::LitQuads, sides.size()> seams;
    };

    [[nodiscard]] const ColumnKey& key() const { return blocks_.middle().key(); }
    void set_part(const Stage& stage, int index, std::size_t part, const voxel::LitQuads& quads);
    /// Puts up or takes down those whose bits are set in `changed`.
    void update_seams(const Stage& stage, int index, unsigned changed);
    void place_part(const Stage& stage, int index, std::size_t part);

    voxel::Neighborhood blocks_;
    std::vector<Chunk> chunks_;
    std::uint8_t seams_ = 0;
    bool shown_ = false;
};

} // namespace tessera::terrain
