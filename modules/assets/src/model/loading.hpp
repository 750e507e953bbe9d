#pragma once

#include "model/references.hpp"
#include "tessera/assets/model.hpp"

/// What the model formats share.
namespace tessera {

/// These count what a file stores, not what its nodes place.
inline constexpr std::uint64_t max_model_triangles = 200'000'000;
inline constexpr std::uint64_t max_model_vertices = 400'000'000;
inline constexpr std::uint64_t max_model_pixels = std::uint64_t{1} << 32U;
/// By nodes and instances.
inline constexpr std::uint64_t max_placed_primitives = 16'000'000;

[[nodiscard]] ModelData load_gltf(const std::filesystem::path& path, const Blob& file, const Finder& finder,
                                  const ModelOptions& options);

[[nodiscard]] ModelData load_obj(const std::filesystem::path& path, const Blob& blob, const Finder& finder,
                                 const ModelOptions& options);

[[nodiscard]] ModelData load_vox_model(const std::filesystem::path& path, const Blob& file,
                                       const ModelOptions& options);

/// Calls `visit(map)` for each of a material's maps. This is the one list of them.
template <typename Material, typename Visit>
void for_each_map(Material& material, const Visit& visit) {
    visit(material.base_color_map);
    visit(material.metallic_roughness_map);
    visit(material.normal_map);
    visit(material.occlusion_map);
    visit(material.emissive_map);
    visit(material.specular_map);
    visit(material.specular_color_map);
    visit(material.clearcoat_map);
    visit(material.clearcoat_roughness_map);
    visit(material.clearcoat_normal_map);
    visit(material.sheen_color_map);
    visit(material.sheen_roughness_map);
    visit(material.transmission_map);
    visit(material.thickness_map);
    visit(material.iridescence_map);
    visit(material.iridescence_thickness_map);
    visit(material.anisotropy_map);
    visit(material.specular_glossiness_map);
}

/// For each of the model's textures, whether a material refers to it.
[[nodiscard]] std::vector<bool> used_textures(const ModelData& model);

/// Gives an indexed mesh the normals and tangents that the material's normal maps or anisotropy need.
void prepare_tangent_space(MeshData& mesh, const ModelData::Material& material);

/// Takes the fraction done. It may be empty.
using Progress = std::function<void(float)>;

/// For one step of a load, which takes the whole from `start` to `end`. `whole` must outlive the result.
[[nodiscard]] Progress progress_between(const Progress& whole, float start, float end);

/// The slow part of a load: independent jobs that run on all cores and report their progress.
class Jobs {
public:
    /// `cost` is in any unit that is about proportional to time, such as pixels.
    void add(std::uint64_t cost, std::function<void()> work);

    /// If jobs fail, the one that was added first decides the error, so a file always gives the same one.
    void run(const Progress& progress) const;

private:
    struct Job {
        std::uint64_t cost;
        std::function<void()> work;
    };
    std::vector<Job> jobs_;
};

} // namespace tessera
