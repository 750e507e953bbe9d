#pragma once

#include "tessera/render/lighting.hpp"
#include "tessera/render/model.hpp"

namespace tessera {

struct LoadOptions {
    bool automatic_lods = true; ///< for models
    /// How often a model will be drawn. Building a mesh's LODs costs as much as drawing it a hundred times on
    /// a CPU, so one that is placed and drawn less often than that gets none.
    std::uint32_t expected_frames = UINT32_MAX;
    ColorSpace color_space = ColorSpace::srgb; ///< for textures
    std::filesystem::path asset_root;          ///< confines the files that a model names, as in ModelOptions
};

/// Creates, loads and finds a renderer's resources. Loading a file that is still alive gives the same object.
class Resources {
public:
    explicit Resources(std::shared_ptr<render::Store> store);

    [[nodiscard]] Ref<Texture> create_texture(const Image& image, ColorSpace color_space = ColorSpace::srgb,
                                              std::string name = {});
    [[nodiscard]] Ref<Geometry> create_geometry(const GeometryDesc& desc);
    [[nodiscard]] Ref<Geometry> create_geometry(const voxel::LitQuads& quads, const QuadsDesc& desc);
    /// Another geometry with the same skin and morph targets, at rest, that can be posed on its own.
    [[nodiscard]] Ref<Geometry> create_twin(const Geometry& geometry);
    /// Compiles the shader at once. Errors name its file and line.
    [[nodiscard]] Ref<Material> create_material(const MaterialDesc& desc);
    [[nodiscard]] Ref<MaterialInstance> create_instance(Ref<Material> material, std::string name = {});
    /// An instance of the built-in material.
    [[nodiscard]] Ref<MaterialInstance> create_pbr(const PbrDesc& desc);
    [[nodiscard]] Ref<Environment> create_environment(const Image& panorama, std::string name = {});
    [[nodiscard]] Ref<Model> create_model(ModelData data, const LoadOptions& options = {});

    /// To load in the background, see Loading.
    [[nodiscard]] Ref<Texture> load_texture(const std::filesystem::path& path,
                                            const LoadOptions& options = {});
    [[nodiscard]] Ref<Model> load_model(const std::filesystem::path& path, const LoadOptions& options = {});
    [[nodiscard]] Ref<Environment> load_environment(const std::filesystem::path& path);

    /// These change a resource in place, for all that use it. If they throw, it stays as it was.
    void replace_shader(Material& material, ShaderSource shader);
    /// The image may have another size and format.
    void replace_image(Texture& texture, const Image& image);

    /// These give the default for an empty name and, with a warning, for an unknown one.
    [[nodiscard]] Ref<Texture> texture_or_default(const std::string& name);
    [[nodiscard]] Ref<MaterialInstance> material_or_default(const std::string& name);

    /// The built-in resources are resident, and made when first asked for.
    [[nodiscard]] Ref<Texture> default_texture(); ///< a checkerboard
    [[nodiscard]] Ref<MaterialInstance> default_material();
    [[nodiscard]] Ref<Geometry> default_geometry(); ///< a unit quad
    [[nodiscard]] Ref<Material> pbr_material();
    [[nodiscard]] Ref<Material> unlit_material();
    /// A soft studio and a sun, which suit any model.
    [[nodiscard]] Lighting studio_lighting();

    [[nodiscard]] const std::shared_ptr<render::Store>& store() const { return store_; }

    Registry<Texture> textures{"texture"};
    Registry<Material> materials{"material"};
    Registry<MaterialInstance> material_instances{"material instance"};
    Registry<Geometry> geometries{"geometry"};
    Registry<Environment> environments{"environment"};
    Registry<Model> models{"model"};

private:
    std::shared_ptr<render::Store> store_;
};

} // namespace tessera
