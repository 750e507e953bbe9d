#include "peers.hpp"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <nlohmann/json.hpp>

#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <memory>
#include <set>

namespace {

using Pixels = std::unique_ptr<stbi_uc, decltype(&stbi_image_free)>;

std::set<std::string> texture_names(const aiScene& scene) {
    std::set<std::string> names;
    for (unsigned material = 0; material < scene.mNumMaterials; ++material) {
        for (unsigned type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type) {
            aiString name;
            for (unsigned index = 0; scene.mMaterials[material]->GetTexture(static_cast<aiTextureType>(type),
                                                                            index, &name) == AI_SUCCESS;
                 ++index) {
                names.emplace(name.C_Str());
            }
        }
    }
    return names;
}

/// Assimp leaves images encoded, and its users mostly pass them to stb_image.
Pixels decode(const aiScene& scene, const std::filesystem::path& folder, const std::string& name) {
    int width = 0;
    int height = 0;
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str())) {
        return {stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(embedded->pcData),
                                      static_cast<int>(embedded->mWidth), &width, &height, nullptr, 4),
                stbi_image_free};
    }
    return {stbi_load((folder / name).c_str(), &width, &height, nullptr, 4), stbi_image_free};
}

} // namespace

bool load_with_tinygltf(const std::filesystem::path& path) {
    tinygltf::TinyGLTF loader;
    tinygltf::Model model;
    std::string errors;
    std::string warnings;
    const bool read = path.extension() == ".glb" ? loader.LoadBinaryFromFile(&model, &errors, &warnings, path)
                                                 : loader.LoadASCIIFromFile(&model, &errors, &warnings, path);
    // It accepts compressed geometry, but leaves it compressed.
    return read && std::ranges::none_of(model.extensionsRequired, [](const std::string& name) {
               return name.ends_with("_compression");
           });
}

bool load_with_assimp(const std::filesystem::path& path) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path, 0);
    if (scene == nullptr) {
        return false;
    }
    std::vector<Pixels> images; // kept together, as the other two keep theirs
    for (const std::string& name : texture_names(*scene)) {
        if (!images.emplace_back(decode(*scene, path.parent_path(), name))) {
            return false;
        }
    }
    return true;
}
