#pragma once

#include "tessera/voxel/grid.hpp"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tessera::voxel {

using BlockId = std::uint16_t;

inline constexpr BlockId air = 0;
inline constexpr std::size_t max_blocks = 4096;
inline constexpr std::size_t max_textures = 4096;
/// Light falls by one level with each block that it travels.
inline constexpr int max_light = 15;

/// How a block is drawn.
enum class Look : std::uint8_t {
    opaque,
    cut_out,    ///< each texel is there or not, as in leaves
    transparent ///< blended by its texture's alpha, as glass and water are
};

/// The names of a block's textures. "#rrggbb" and "#rrggbbaa" stand for plain colours.
struct FaceTextures {
    std::string all; ///< by default, the block's name
    std::string top; ///< these replace it
    std::string bottom;
    std::map<Face, std::string> faces;
};

struct Block {
    std::string name; ///< what a saved world knows it by
    FaceTextures textures;
    Look look = Look::opaque;
    std::uint8_t light = 0; ///< the level that it gives off
    bool solid = true;      ///< stops boxes and rays; water does not
    bool clear = false;     ///< if it is not opaque, daylight falls through undimmed, as through glass
};

/// What meshing and lighting need of a block.
struct BlockTraits {
    std::array<std::uint16_t, 6> textures{}; ///< by Face: indices into BlockRegistry::texture_names()
    Look look = Look::transparent;
    std::uint8_t light = 0;
    bool solid = false;
    bool clear = true;

    [[nodiscard]] bool opaque() const { return look == Look::opaque; }
};

/// The kinds of block in a world. It starts with air, and only grows.
class BlockRegistry {
public:
    BlockRegistry();

    /// Throws if the name is taken or a limit is passed.
    BlockId add(const Block& block);
    /// Gives the id of the block of that name if there is one.
    BlockId find_or_add(const Block& block);

    [[nodiscard]] std::optional<BlockId> find(std::string_view name) const;
    /// These throw if there is no such block.
    [[nodiscard]] BlockId id(std::string_view name) const;
    [[nodiscard]] const Block& operator[](BlockId id) const;

    [[nodiscard]] std::size_t size() const { return blocks_.size(); }
    [[nodiscard]] const std::vector<Block>& all() const { return blocks_; }
    /// For find_occupancy().
    [[nodiscard]] std::vector<std::uint8_t> opaque_flags() const;
    [[nodiscard]] std::span<const std::string> texture_names() const { return texture_names_; }
    /// Other threads may call this while one adds blocks. `id` must be below max_blocks.
    [[nodiscard]] const BlockTraits& traits(BlockId id) const { return traits_[id]; }

private:
    [[nodiscard]] std::uint16_t number_texture(const std::string& name);

    std::vector<Block> blocks_;
    std::vector<BlockTraits> traits_; ///< never resized
    std::vector<std::string> texture_names_;
    std::map<std::string, BlockId, std::less<>> ids_;
};

} // namespace tessera::voxel
