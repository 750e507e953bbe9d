#pragma once

#include "tessera/scene/scene.hpp"
#include "tessera/terrain/textures.hpp"
#include "tessera/voxel/mesher.hpp"
#include "tessera/voxel/world.hpp"

namespace tessera {

inline constexpr double max_view_distance = 16384;

/// These may change at any time. Distances are in blocks, and measured on the map.
struct TerrainSettings {
    double distance = 512; ///< up to max_view_distance
    /// How far every block is drawn; each coarser level reaches twice as far as the one before. From 32 to
    /// 1024.
    double detail_distance = 128;
    /// Bytes of newly streamed terrain in a frame, or 16 times that while a tenth of it is missing, as at the
    /// start. Edits come on top.
    std::size_t upload_budget = 160U << 10U;
};

struct TerrainDesc {
    voxel::WorldDesc world;
    BlockTextures textures;
    TerrainSettings settings;
};

/// Marks the entity of a chunk that is loaded in full detail. It is created when the chunk appears, stays
/// through edits, and is destroyed with all its components when the chunk is unloaded.
struct TerrainChunk {
    voxel::Box blocks;
};

struct TerrainStats {
    std::size_t columns = 0; ///< that are shown, of all levels
    std::size_t missing_columns = 0;
    std::uint64_t quads = 0;
    std::uint64_t gpu_bytes = 0;
};

/// The component that streams a voxel world around the scene's cameras. Its entity's transform places the
/// world, and Scene::destroy() removes it.
class Terrain {
public:
    /// References to it last as long as its entity.
    static constexpr bool in_place_delete = true;

    /// Creates an entity with this component. Throws what voxel::World's constructor does.
    static Terrain& add(Scene& scene, Resources& resources, TerrainDesc desc);

    struct Impl;
    explicit Terrain(std::unique_ptr<Impl> impl);
    Terrain(Terrain&&) noexcept;
    Terrain& operator=(Terrain&&) noexcept;
    ~Terrain();

    [[nodiscard]] Entity entity() const;
    /// Edits show in the next frame.
    [[nodiscard]] voxel::World& world() const;
    [[nodiscard]] TerrainSettings& settings() const;
    /// The entity of the chunk that holds a block, or entt::null unless that is loaded in full detail.
    [[nodiscard]] Entity chunk_at(ivec3 block) const;
    /// An instance of the built-in material, to be adjusted.
    [[nodiscard]] MaterialInstance& material(voxel::Layer layer) const;
    /// As of the last frame.
    [[nodiscard]] TerrainStats stats() const;

private:
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
