#include "obj/materials.hpp"

#include "image/codecs.hpp"
#include "obj/lines.hpp"
#include "obj/maps.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tessera::obj {
namespace {

namespace fs = std::filesystem;

/// Thousands of materials may share one large image.
template <typename Verdict>
Verdict judge_once(std::map<std::uint32_t, Verdict>& verdicts, const ModelData& model, std::uint32_t texture,
                   Verdict (*judge)(const Image&)) {
    const auto [entry, is_new] = verdicts.try_emplace(texture);
    if (is_new) {
        entry->second = judge(model.textures[texture].image);
    }
    return entry->second;
}

} // namespace

void Materials::warn(std::string_view message) {
    model_->warnings.push_back(fmt::format("{}: {}", path_.string(), message));
}

void Materials::read_libraries(std::string_view names) {
    if (finder_->find(path_.parent_path(), names)) {
        read_library(std::string(names));
        return;
    }
    // Spaces both separate names and occur in them, so a name runs to the next word that ends in ".mtl".
    for (std::string_view rest = names; !trim(names).empty();) {
        const std::string word = lower_case(std::string(take_word(rest)));
        if (word.ends_with(".mtl") || word.ends_with(".mtl\"") || trim(rest).empty()) {
            read_library(as_name(names.substr(0, names.size() - rest.size())));
            names = rest;
        }
    }
}

void Materials::read_library(const std::string& name) {
    const std::optional<fs::path> path = finder_->find(path_.parent_path(), name);
    if (!path) {
        warn(finder_->missing(name, "the material library"));
        return;
    }
    if (!libraries_.insert(real_path(*path)).second) {
        return;
    }
    model_->files.push_back(*path);
    try {
        for (MtlMaterial& material : read_mtl(*path, model_->warnings)) {
            // The format searches libraries in order, so the first of a name wins.
            if (defined_.try_emplace(material.factors.name, materials_.size()).second) {
                materials_.push_back(std::move(material));
            }
        }
    } catch (const Error& error) {
        warn(error.what());
    }
}

std::optional<std::uint32_t> Materials::use(const std::string& name) {
    const auto [entry, is_new] = used_.try_emplace(name);
    if (const auto found = defined_.find(name); found != defined_.end()) {
        entry->second = found->second;
    } else if (is_new && !name.empty() && name != "(null)") { // Blender's word for no material
        warn(fmt::format("the material \"{}\" is not defined; using the default", excerpt(name)));
    }
    return entry->second;
}

Materials::TextureIndex Materials::add_texture(const MtlMaterial& material, const std::string& name) {
    std::optional<fs::path> path = finder_->find(material.folder, name);
    path = path ? path : finder_->find(path_.parent_path(), name);
    if (!path) {
        warn(finder_->missing(name, "the texture"));
        return std::nullopt;
    }
    const auto [entry, is_new] = texture_files_.try_emplace(real_path(*path), texture_files_.size());
    if (is_new) {
        model_->textures.push_back({.name = name});
        model_->files.push_back(*path);
    }
    return entry->second;
}

void Materials::read_textures(const ModelOptions& options, Jobs& jobs) {
    for (const auto& [name, index] : used_) {
        if (!index) {
            continue;
        }
        const MtlMaterial& material = materials_[*index];
        for (const MtlMap* source :
             {&material.color, &material.opacity, &material.emission, &material.roughness,
              &material.metalness, &material.bump, &material.normal}) {
            if (!source->file.empty() && !named_textures_.contains({material.folder, source->file})) {
                named_textures_[{material.folder, source->file}] = add_texture(material, source->file);
            }
        }
    }

    decoding_ = options.for_rendering;
    texture_errors_.resize(texture_files_.size());
    std::vector<std::uint64_t> pixels(texture_files_.size());
    for (const auto& [path, index] : texture_files_) {
        try {
            pixels[index] = read_texture(path, index, jobs);
        } catch (const Error& error) {
            texture_errors_[index] = error.what();
        }
    }
    if (std::reduce(pixels.begin(), pixels.end(), count_derived_pixels(pixels)) > max_model_pixels) {
        throw Error(fmt::format("{}: its textures hold more than the limit of {} pixels in all",
                                path_.string(), max_model_pixels));
    }
}

std::uint64_t Materials::count_derived_pixels(std::span<const std::uint64_t> pixels) const {
    std::set<std::pair<TextureIndex, TextureIndex>> pairs;
    for (const MtlMaterial& material : materials_) {
        if (const TextureIndex opacity = map(material, material.opacity).texture) {
            pairs.emplace(map(material, material.color).texture, opacity);
        }
        pairs.emplace(map(material, material.metalness).texture, map(material, material.roughness).texture);
    }
    std::uint64_t total = 0;
    for (const auto& [first, second] : pairs) {
        total += (first ? pixels[*first] : 0) + (second ? pixels[*second] : 0);
    }
    return total;
}

std::uint64_t Materials::read_texture(const fs::path& path, std::uint32_t index, Jobs& jobs) {
    const Blob blob = map_blob(path);
    const uvec2 size = codecs::texture_size(blob.bytes, path.string());
    const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
    if (decoding_) {
        jobs.add(pixels, [this, blob, index, name = path.string()] {
            try {
                model_->textures[index].image = decode_image(blob.bytes, name);
            } catch (const Error& error) {
                texture_errors_[index] = error.what();
            }
        });
    }
    return pixels;
}

void Materials::finish() {
    for (const std::string& error : texture_errors_) {
        if (!error.empty()) {
            warn(error);
        }
    }
    for (const MtlMaterial& material : materials_) {
        model_->materials.push_back(convert(material));
    }
    drop_unused_images();
}

ModelData::Map Materials::map(const MtlMaterial& material, const MtlMap& source) const {
    const auto found = named_textures_.find({material.folder, source.file});
    const TextureIndex texture = found == named_textures_.end() ? std::nullopt : found->second;
    return texture && texture_errors_[*texture].empty() ? ModelData::Map{texture, source.sampling}
                                                        : ModelData::Map{};
}

// A map replaces its value instead of being scaled by it: exporters leave values such as "Kd 0 0 0" beside
// maps.
ModelData::Material Materials::convert(const MtlMaterial& source) {
    ModelData::Material material = source.factors;
    material.base_color_map = map(source, source.color);
    if (material.base_color_map.texture) {
        material.base_color = vec4(vec3(1), material.base_color.a);
    }
    material.emissive_map = map(source, source.emission);
    if (material.emissive_map.texture && material.emissive == vec3(0)) {
        material.emissive = vec3(1);
    }
    const MtlMap& relief = map(source, source.normal).texture ? source.normal : source.bump;
    material.normal_map = map(source, relief);
    material.normal_scale = relief.bump_scale;
    if (decoding_) {
        combine_maps(source, material);
    }
    return material;
}

void Materials::combine_maps(const MtlMaterial& source, ModelData::Material& material) {
    if (const ModelData::Map opacity = map(source, source.opacity); opacity.texture) {
        const ModelData::Map color = material.base_color_map;
        const std::uint32_t texture = derive(Recipe::opacity, color.texture, opacity.texture);
        material.base_color_map = {texture, (color.texture ? color : opacity).sampling};
        if (material.alpha_mode == AlphaMode::opaque) {
            material.alpha_mode = judge_once(alpha_modes_, *model_, texture, alpha_mode_for);
        }
    }
    const ModelData::Map metalness = map(source, source.metalness);
    const ModelData::Map roughness = map(source, source.roughness);
    if (metalness.texture || roughness.texture) {
        material.metallic_roughness_map = {
            derive(Recipe::metallic_roughness, metalness.texture, roughness.texture),
            (roughness.texture ? roughness : metalness).sampling};
        material.metallic = metalness.texture ? 1 : material.metallic;
        material.roughness = roughness.texture ? 1 : material.roughness;
    }
    if (TextureIndex& relief = material.normal_map.texture;
        relief && judge_once(greys_, *model_, *relief, is_grey)) {
        relief = derive(Recipe::heights, std::nullopt, relief);
    }
}

std::uint32_t Materials::derive(Recipe recipe, TextureIndex first, TextureIndex second) {
    std::vector<ModelData::Texture>& textures = model_->textures;
    const auto [entry, is_new] = derived_textures_.try_emplace({recipe, first, second}, textures.size());
    if (is_new) {
        const auto image = [&](TextureIndex index) { return index ? &textures[*index].image : nullptr; };
        const std::uint32_t main = second.value_or(first.value_or(0));
        ModelData::Texture derived{.name = textures[main].name};
        if (recipe == Recipe::opacity) {
            derived.image = with_opacity(image(first), textures[main].image);
        } else if (recipe == Recipe::metallic_roughness) {
            derived.image = pack_metallic_roughness(image(first), image(second));
        } else {
            derived.image = normals_from_heights(textures[main].image);
        }
        textures.push_back(std::move(derived));
    }
    return entry->second;
}

void Materials::drop_unused_images() {
    const std::vector<bool> used = used_textures(*model_);
    for (std::size_t index = 0; index < used.size(); ++index) {
        if (!used[index]) {
            model_->textures[index].image = {};
        }
    }
}

} // namespace tessera::obj
