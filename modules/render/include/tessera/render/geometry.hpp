#pragma once

#include "tessera/assets/mesh.hpp"
#include "tessera/render/material.hpp"
#include "tessera/voxel/quad.hpp"

namespace tessera {

namespace render {
struct PackedGeometry;
class Posed;
class Rig;
} // namespace render

/// A coarser mesh of the user's own.
struct GeometryLevel {
    MeshData mesh;
    float distance = 0; ///< from the camera to the instance's centre, at which it takes over
};

struct GeometryDesc {
    std::string name;
    MeshData mesh;
    /// Given by reference or by name. With neither, or an unknown name, the default material is used.
    std::variant<Ref<MaterialInstance>, std::string> material;
    bool automatic_lods = true;
    std::vector<GeometryLevel> levels; ///< nearest first; these replace the automatic ones
};

inline constexpr std::uint32_t quad_atlas_columns = 16;

/// For the faces of a chunk of voxels. Their UVs count the tiles of an atlas that is `quad_atlas_columns`
/// wide, so scale the material's maps by 1 / (columns, rows), and sample them with Filter::nearest. The
/// second UV set counts blocks across the chunk, for patterns larger than one.
struct QuadsDesc {
    Ref<MaterialInstance> material; ///< none: the default
    std::uint32_t repeats = 1;      ///< of a tile, along each cell
};

/// Triangles, lines, points or quads on the GPU, and the material that they are drawn with.
class Geometry : public Resource<Geometry> {
public:
    Geometry(std::shared_ptr<render::Store> store, render::PackedGeometry packed,
             Ref<MaterialInstance> material);
    /// A twin: see Resources::create_twin().
    explicit Geometry(const Geometry* original);
    ~Geometry();
    Geometry(const Geometry&) = delete;
    Geometry& operator=(const Geometry&) = delete;

    /// Replaces the triangles with any number of others. Frames already submitted keep the old ones.
    /// Building LODs takes several times as long as the rest, so leave them off for changes in every frame.
    void update(const MeshData& mesh, bool automatic_lods = false);

    /// Whether the mesh had a skin or morph targets.
    [[nodiscard]] bool deforms() const { return posed_ != nullptr; }
    [[nodiscard]] std::size_t joint_count() const;
    [[nodiscard]] std::size_t morph_target_count() const;
    /// Morphs and then skins the vertices on the GPU, before the next frame. Each joint takes rest positions
    /// to posed ones. Either list may be empty. Several threads may pose different geometries at once.
    void set_pose(std::span<const mat4> joints, std::span<const float> weights = {});

    [[nodiscard]] const Ref<MaterialInstance>& material() const { return material_; }
    void set_material(Ref<MaterialInstance> material);

    [[nodiscard]] Bounds bounds() const;
    [[nodiscard]] std::uint64_t triangle_count() const { return triangle_count_; }

    [[nodiscard]] std::uint32_t gpu_index() const { return index_; }
    [[nodiscard]] std::uint64_t gpu_bytes() const;
    [[nodiscard]] const render::Store& store() const { return *store_; }

private:
    void copy_rig(const std::shared_ptr<const render::Rig>& rig);

    std::shared_ptr<render::Store> store_;
    Ref<MaterialInstance> material_;
    std::uint64_t triangle_count_;
    std::uint32_t index_ = 0;
    std::unique_ptr<render::Posed> posed_;
};

} // namespace tessera
