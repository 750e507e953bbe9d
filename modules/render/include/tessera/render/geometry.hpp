#pragma once

#include "tessera/assets/mesh.hpp"
#include "tessera/render/material.hpp"

namespace tessera {

namespace render {
struct PackedGeometry;
}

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

/// Triangles on the GPU, and the material that they are drawn with.
class Geometry : public Resource<Geometry> {
public:
    Geometry(std::shared_ptr<render::Store> store, render::PackedGeometry packed,
             Ref<MaterialInstance> material);
    ~Geometry();
    Geometry(const Geometry&) = delete;
    Geometry& operator=(const Geometry&) = delete;

    /// Replaces the triangles with any number of others. Frames already submitted keep the old ones.
    /// Building LODs takes several times as long as the rest, so leave them off for changes in every frame.
    void update(const MeshData& mesh, bool automatic_lods = false);

    [[nodiscard]] const Ref<MaterialInstance>& material() const { return material_; }
    void set_material(Ref<MaterialInstance> material);

    [[nodiscard]] Bounds bounds() const;
    [[nodiscard]] std::uint64_t triangle_count() const { return triangle_count_; }

    [[nodiscard]] std::uint32_t gpu_index() const { return index_; }
    [[nodiscard]] std::uint64_t gpu_bytes() const;
    [[nodiscard]] const render::Store& store() const { return *store_; }

private:
    std::shared_ptr<render::Store> store_;
    Ref<MaterialInstance> material_;
    std::uint64_t triangle_count_;
    std::uint32_t index_ = 0;
};

} // namespace tessera
