#pragma once

#include "tessera/assets/animation.hpp"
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
        /// Empty, or for each of the model's variants the material that replaces `material`, if one does.
        std::vector<std::optional<std::uint32_t>> variant_materials;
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
        /// Only with a mesh; it has all joints that the mesh uses. The joints alone place skinned primitives:
        /// this node's transform and instances apply only to those without influences.
        std::optional<std::uint32_t> skin;
        std::optional<std::uint32_t> camera;
        std::optional<std::uint32_t> light;
        /// At rest. Each primitive of the mesh has this many morph targets, or none.
        std::vector<float> morph_weights;
        std::uint32_t first_weight = 0; ///< in a ModelPose: the number of weights that earlier nodes have
        /// If there are any, the mesh is drawn at each, relative to this node, and not at the node itself.
        std::vector<Pose> instances;
    };

    struct Scene {
        std::string name;
        std::vector<std::uint32_t> roots; ///< nodes with no parent
    };

    /// A joint takes a vertex to the model's space by its node's transform times its inverse bind matrix.
    struct Skin {
        std::string name;
        std::vector<std::uint32_t> joints;       ///< nodes
        std::vector<mat4> inverse_bind_matrices; ///< one for each joint
    };

    /// Looks along its node's -Z, with +Y up.
    struct Camera {
        std::string name;
        bool orthographic = false;
        float vertical_fov = 0;      ///< radians; perspective only
        std::optional<float> aspect; ///< perspective only; none: that of the picture
        vec2 half_size{0};           ///< orthographic only
        float near = 0;
        float far = std::numeric_limits<float>::infinity();
    };

    /// Shines along its node's -Z. The node's scale does not affect it.
    struct Light {
        enum class Kind : std::uint8_t { directional, point, spot };
        std::string name;
        Kind kind = Kind::point;
        vec3 color{1};
        float intensity = 1; ///< lux if directional, else candela
        float range = std::numeric_limits<float>::infinity();
        float inner_cone = 0;                   ///< radians from the axis; at most `outer_cone`
        float outer_cone = glm::radians(45.0F); ///< at most a right angle
    };

    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Mesh> meshes;
    std::vector<Node> nodes;           ///< of every scene, and those in none
    std::vector<std::string> warnings; ///< what was left out or repaired; each names the file
    std::vector<Scene> scenes;         ///< with none, all nodes are shown
    std::uint32_t default_scene = 0;
    std::vector<Skin> skins;
    std::vector<Camera> cameras;
    std::vector<Light> lights;
    std::vector<std::string> variants; ///< the names of other sets of materials
    std::vector<Animation> animations;
    std::vector<std::filesystem::path> files; ///< the others that it refers to: buffers, materials and images
    std::optional<std::uint64_t> voxels;      ///< in the models of a .vox file
};

struct ModelOptions {
    /// Turn off to inspect a file quickly: images stay encoded and no tangents are generated.
    bool for_rendering = true;
    /// Called with the fraction done, from any thread. It may throw to cancel the load.
    std::function<void(float)> on_progress;
    /// If it is set, the files that the model names must lie in this folder, wherever symbolic links lead.
    std::filesystem::path asset_root;
};

/// Whether the extension, in any letter case, is one that load_model() reads.
[[nodiscard]] bool is_model(const std::filesystem::path& path);

/// Reads glTF 2.0 (.gltf, .glb), Wavefront OBJ or MagicaVoxel (.vox). Every index in the result is in range
/// and every mesh valid.
[[nodiscard]] ModelData load_model(const std::filesystem::path& path, const ModelOptions& options = {});

/// Writes binary glTF, whole or not at all: meshes, nodes, scenes, lights, and materials as far as glTF has
/// them without extensions. Instances become child nodes. A texture with no pixels is referred to by its
/// name, as a file beside the model. Throws for a model with no meshes, and for one that is animated or
/// deforms.
void save_glb(const ModelData& model, const std::filesystem::path& path);

/// The nodes' own transforms and morph weights.
[[nodiscard]] ModelPose rest_pose(std::span<const ModelData::Node> nodes);

/// Each node's transform to the model's space, at rest.
[[nodiscard]] std::vector<dmat4> node_transforms(std::span<const ModelData::Node> nodes);

/// The same in a pose. `transforms` has room for one for each node, so that nothing is allocated.
void node_transforms(std::span<const ModelData::Node> nodes, const ModelPose& pose,
                     std::span<dmat4> transforms);

/// The nodes of a scene, in ascending order. Here and below, no `scene` means the default one.
[[nodiscard]] std::vector<std::uint32_t> scene_nodes(const ModelData& model,
                                                     std::optional<std::uint32_t> scene = {});

/// The box around every placed vertex in the rest pose, with skins and morph targets applied.
[[nodiscard]] Bounds compute_bounds(const ModelData& model, std::optional<std::uint32_t> scene = {});

/// The same in another pose.
[[nodiscard]] Bounds compute_bounds(const ModelData& model, const ModelPose& pose,
                                    std::optional<std::uint32_t> scene = {});

/// Counts a mesh once for each node or instance that places it.
[[nodiscard]] std::uint64_t count_triangles(const ModelData& model, std::optional<std::uint32_t> scene = {});

} // namespace tessera
