#include "tessera/voxel/blocks.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::voxel {
namespace {

const std::string& texture_name(const Block& block, Face face) {
    const FaceTextures& textures = block.textures;
    if (const auto own = textures.faces.find(face); own != textures.faces.end()) {
        return own->second;
    }
    if (const std::string& end = is_positive(face) ? textures.top : textures.bottom;
        axis_of(face) == 1 && !end.empty()) {
        return end;
    }
    return textures.all.empty() ? block.name : textures.all;
}

} // namespace

BlockRegistry::BlockRegistry()
    : blocks_{{.name = "air", .look = Look::transparent, .solid = false, .clear = true}},
      traits_(max_blocks),
      ids_{{"air", air}} {}

BlockId BlockRegistry::add(const Block& block) {
    if (block.name.empty() || ids_.contains(block.name)) {
        throw Error(fmt::format("a block needs a name of its own, which '{}' is not", block.name));
    }
    if (block.light > max_light) {
        throw Error(fmt::format("block '{}': its light must be from 0 to {}", block.name, max_light));
    }
    if (size() == max_blocks) {
        throw Error(
            fmt::format("block '{}': a world can have at most {} kinds of block", block.name, max_blocks));
    }
    BlockTraits traits{.look = block.look,
                       .light = block.light,
                       .solid = block.solid,
                       .clear = block.clear && block.look != Look::opaque};
    for (const Face face : all_faces) {
        traits.textures[index_of(face)] = number_texture(texture_name(block, face));
    }
    const auto id = static_cast<BlockId>(size());
    traits_[id] = traits;
    blocks_.push_back(block);
    ids_.emplace(block.name, id);
    return id;
}

BlockId BlockRegistry::find_or_add(const Block& block) {
    const std::optional<BlockId> known = find(block.name);
    return known ? *known : add(block);
}

std::vector<std::uint8_t> BlockRegistry::opaque_flags() const {
    std::vector<std::uint8_t> flags(traits_.size());
    std::ranges::transform(traits_, flags.begin(), &BlockTraits::opaque);
    return flags;
}

std::uint16_t BlockRegistry::number_texture(const std::string& name) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(texture_names_, name) - texture_names_.begin());
    if (index == max_textures) {
        throw Error(
            fmt::format("texture '{}': blocks can have at most {} textures in all", name, max_textures));
    }
    if (index == texture_names_.size()) {
        texture_names_.push_back(name);
    }
    return static_cast<std::uint16_t>(index);
}

std::optional<BlockId> BlockRegistry::find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

BlockId BlockRegistry::id(std::string_view name) const {
    if (const std::optional<BlockId> found = find(name)) {
        return *found;
    }
    throw Error(fmt::format("there is no block named '{}'", name));
}

const Block& BlockRegistry::operator[](BlockId id) const {
    if (id >= size()) {
        throw Error(fmt::format("there is no block {}; the registry has {}", id, size()));
    }
    return blocks_[id];
}

} // namespace tessera::voxel
