#pragma once

#include "tessera/assets/image.hpp"
#include "tessera/assets/material.hpp"
#include "tessera/assets/mesh.hpp"

#include <functional>
#include <optional>

namespace tessera {

/// A model file as plain data: Model > Mesh > Primitive, placed by a hierarchy of nodes.
struct ModelData {
    struct Texture {
        std::string name;
        Image image; ///< rgba8; empty if no material uses it or images were skipped
    };

    struct Map {
        std::optional<std::uint32_t> texture;
        Sampling sampling;
    };

    using Material = PbrMaterial<Map>;

    struct Primitive {
        MeshData geometry;
        std::optional<std::uint32_t> material; ///< none: the renderer's default
    };

    struct Mesh {
        std::string name;
        std::vector<Primitive> primitives;
    };

    struct Node {
        std::string name;
        std::optional<std::uint32_t> parent; ///< always an earlier node
        dvec3 position{0};
        quat rotation{1, 0, 0, 0};
        vec3 scale{1};
        std::optional<std::uint32_t> mesh;
    };

    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Mesh> meshes;
    std::vector<Node> nodes;           ///< those of the default scene
    std::vector<std::string> warnings; ///< what was left out or repaired; each names the file
};

struct ModelOptions {
    /// Turn off to inspect a file quickly: images stay encoded and no tangents are generated.
    bool for_rendering = true;
    /// Called with the fraction done, from any thread. It may throw to cancel the load.
    std::function<void(float)> on_progress;
};

/// Reads glTF 2.0 (.gltf, .glb) or Wavefront OBJ. Every index in the result is in range and every mesh valid.
[[nodiscard]] ModelData load_model(const std::filesystem::path& path, const ModelOptions& options = {});

/// Each node's transform to the model's space.
[[nodiscard]] std::vector<dmat4> node_transforms(std::span<const ModelData::Node> nodes);

/// The box around every placed vertex.
[[nodiscard]] Bounds compute_bounds(const ModelData& model);

/// Counts a mesh once for each node that places it.
[[nodiscard]] std::uint64_t count_triangles(const ModelData& model);

} // namespace tessera
