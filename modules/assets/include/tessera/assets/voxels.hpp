#pragma once

#include "tessera/assets/model.hpp"
#include "tessera/voxel/greedy.hpp"

#include <glm/ext/vector_uint4_sized.hpp>

namespace tessera {

/// A MagicaVoxel file as plain data.
struct VoxData {
    struct Voxel {
        std::uint8_t x = 0;
        std::uint8_t y = 0;
        std::uint8_t z = 0;
        std::uint8_t material = 0; ///< never 0
    };

    /// In the file's own axes, where Z is up.
    struct Model {
        ivec3 size{0};
        std::vector<Voxel> voxels;
    };

    struct Material {
        glm::u8vec4 color{255}; ///< sRGB
        float metallic = 0;
        float roughness = 1;
        float transmission = 0;
        float ior = 1.5F;
        float emission = 0; ///< times the colour
    };

    /// A model that is shown, with the scene graph above it applied.
    struct Placement {
        std::string name;
        std::uint32_t model = 0;
        dmat4 transform{1}; ///< to Tessera's axes, where a voxel is 1 wide; it may mirror

        [[nodiscard]] ivec3 cell_of(const Voxel& voxel) const {
            return glm::floor(transform * glm::dvec4(voxel.x + 0.5, voxel.y + 0.5, voxel.z + 0.5, 1));
        }
    };

    std::vector<Model> models;
    std::array<Material, 256> materials;
    std::vector<Placement> placements; ///< without what is hidden; of an animation, the first frame
};

/// load_model() reads these files too.
[[nodiscard]] VoxData load_vox(const std::filesystem::path& path);

/// Turns blocks into triangles, for uses other than a streamed world.
class BlockMesher {
public:
    /// Chooses the mesh that a block's face goes into.
    using PartOf = std::function<std::uint16_t(voxel::BlockId, voxel::Face)>;

    void add(ivec3 cell, voxel::BlockId block);
    /// Far quicker than build(), and takes no memory.
    [[nodiscard]] std::uint64_t count_triangles(std::span<const std::uint8_t> is_opaque) const;
    /// `is_opaque` has an entry for each block. UVs count cells. Faces overlap by 1/250 of a cell, as
    /// rasterisers would otherwise leave pinholes where a corner meets an edge.
    [[nodiscard]] std::map<std::uint16_t, MeshData> build(std::span<const std::uint8_t> is_opaque,
                                                          const PartOf& part_of) const;

private:
    struct Cell {
        std::uint16_t index; ///< in a padded chunk
        voxel::BlockId block;
    };

    /// `visit` gets each chunk's lowest corner, and its quads.
    void mesh_chunks(std::span<const std::uint8_t> is_opaque,
                     const std::function<void(ivec3, std::span<const voxel::Quad>)>& visit) const;

    std::map<std::array<int, 3>, std::vector<Cell>> chunks_;
    voxel::Box box_;
};

} // namespace tessera
