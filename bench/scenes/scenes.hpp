#pragma once

#include "tessera/assets/model.hpp"

/// Generated scenes. Their nodes have no parents and only positions, and each mesh has one primitive.
namespace tessera::bench::scenes {

using Folder = std::filesystem::path;

[[nodiscard]] ModelData::Material terracotta();
/// Of 2,048 triangles.
[[nodiscard]] MeshData sphere(float radius = 0.4F);

/// Places a metre apart in a cube, as the Filament peer has them.
[[nodiscard]] std::vector<dvec3> grid(std::size_t count);
/// From where all of such a grid is seen.
[[nodiscard]] dvec3 grid_eye(std::size_t count);

/// Adds a mesh with a new material, and draws it at each place.
void add(ModelData& scene, MeshData mesh, ModelData::Material material,
         std::span<const dvec3> places = std::array{dvec3(0)});

/// 10,000 spheres, each bent in its own way, with 1,000 materials.
[[nodiscard]] ModelData different_meshes();

/// Sixteen rooms, 6 metres a side and open to the sky, with 350 different objects of 20,000 triangles.
[[nodiscard]] ModelData hall();
/// Evenly spread in [0, 1), and unrelated from one `index` to the next.
[[nodiscard]] dvec3 scattered(std::size_t index);

// These save their images in `folder`, and their textures' names are those of the files.
[[nodiscard]] ModelData one_triangle(const Folder& folder);
[[nodiscard]] ModelData room(const Folder& folder);
[[nodiscard]] ModelData thicket(const Folder& folder);
[[nodiscard]] ModelData needles(const Folder& folder);
[[nodiscard]] ModelData foliage(const Folder& folder);
[[nodiscard]] ModelData glass(const Folder& folder);
[[nodiscard]] ModelData spheres(const Folder& folder);
[[nodiscard]] ModelData lit_spheres(const Folder& folder);
[[nodiscard]] ModelData scan(const Folder& folder);
[[nodiscard]] ModelData gallery(const Folder& folder);

/// Writes such a scene as binary glTF, or its first mesh as OBJ.
void save(const ModelData& scene, const std::filesystem::path& path);

} // namespace tessera::bench::scenes
