#pragma once

#include "tessera/render/resources.hpp"
#include "tessera/terrain/textures.hpp"
#include "tessera/voxel/mesher.hpp"

namespace tessera::terrain {

/// The texture of that name or, with a warning, a magenta one. Throws if it is not a valid rgba8 image.
[[nodiscard]] Image texture_or_marker(const std::string& name, const BlockTextures& textures, const Log& log);

/// All block textures in one image, and the materials that read it.
class Atlas {
public:
    Atlas(Resources& resources, BlockTextures textures, Log log);

    /// Adds the textures of blocks that are new.
    void update(const voxel::BlockRegistry& blocks);
    [[nodiscard]] const Ref<MaterialInstance>& material(voxel::Layer layer) const {
        return materials_[static_cast<std::size_t>(layer)];
    }

private:
    Resources& resources_;
    BlockTextures textures_;
    Log log_;
    std::vector<Image> tiles_;
    std::array<Ref<MaterialInstance>, voxel::layer_count> materials_;
};

} // namespace tessera::terrain
