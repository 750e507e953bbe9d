#pragma once

#include "model/loading.hpp"
#include "obj/mtl.hpp"

#include <map>
#include <set>

namespace tessera::obj {

/// Brings an OBJ file's materials and their textures into a model. Whatever is missing or unreadable is
/// left out with a warning, as OBJ files often travel without their other files.
class Materials {
public:
    Materials(std::filesystem::path obj_path, const Finder& finder, ModelData& model)
        : path_(std::move(obj_path)), finder_(&finder), model_(&model) {}

    /// `names` is the rest of an mtllib statement.
    void read_libraries(std::string_view names);

    /// The index that the material will have in the model. Its textures will be loaded.
    [[nodiscard]] std::optional<std::uint32_t> use(const std::string& name);

    /// Lists the textures of the materials in use and, if they are for rendering, decodes them in `jobs`.
    void read_textures(const ModelOptions& options, Jobs& jobs);

    /// Adds the materials to the model, once the jobs have run.
    void finish();

private:
    using TextureIndex = std::optional<std::uint32_t>;
    enum class Recipe : std::uint8_t { opacity, metallic_roughness, heights };

    void read_library(const std::string& name);
    void warn(std::string_view message);
    [[nodiscard]] TextureIndex add_texture(const MtlMaterial& material, const std::string& name);
    /// Returns the number of pixels.
    std::uint64_t read_texture(const std::filesystem::path& path, std::uint32_t index, Jobs& jobs);
    /// At most, in the images that combine_maps() will make. `pixels` is by texture.
    [[nodiscard]] std::uint64_t count_derived_pixels(std::span<const std::uint64_t> pixels) const;
    [[nodiscard]] ModelData::Map map(const MtlMaterial& material, const MtlMap& source) const;
    [[nodiscard]] ModelData::Material convert(const MtlMaterial& source);
    void combine_maps(const MtlMaterial& source, ModelData::Material& material);
    [[nodiscard]] std::uint32_t derive(Recipe recipe, TextureIndex first, TextureIndex second);
    void drop_unused_images();

    std::filesystem::path path_;
    const Finder* finder_;
    ModelData* model_;
    bool decoding_ = false;
    std::vector<MtlMaterial> materials_;
    std::set<std::filesystem::path> libraries_;
    std::map<std::string, std::uint32_t> defined_;
    std::map<std::string, std::optional<std::uint32_t>> used_;
    /// By the MTL file's folder and the name as written.
    std::map<std::pair<std::filesystem::path, std::string>, TextureIndex> named_textures_;
    std::map<std::filesystem::path, std::uint32_t> texture_files_;
    std::vector<std::string> texture_errors_; ///< one for each file, empty if it was read
    std::map<std::tuple<Recipe, TextureIndex, TextureIndex>, std::uint32_t> derived_textures_;
    std::map<std::uint32_t, AlphaMode> alpha_modes_; ///< by texture
    std::map<std::uint32_t, bool> greys_;
};

} // namespace tessera::obj
