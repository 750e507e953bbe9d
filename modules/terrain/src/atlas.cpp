#include "atlas.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace tessera::terrain {
namespace {

constexpr std::uint32_t max_tile_side = 512;

/// Tiles are a power of two wide, so that no texel of a mip spans two of them.
Image join(std::span<const Image> tiles, uvec2 grid) {
    std::uint32_t side = 1;
    for (const Image& tile : tiles) {
        side = std::max({side, std::bit_ceil(tile.size.x), std::bit_ceil(tile.size.y)});
    }
    side = std::min({side, max_tile_side, max_image_side / grid.y});
    Image atlas = Image::blank(grid * side);
    for (std::uint32_t index = 0; index < tiles.size(); ++index) {
        const Image& tile = tiles[index];
        for (std::uint32_t texel = 0; texel < side * side; ++texel) {
            const uvec2 within(texel % side, texel / side);
            const uvec2 from = (2U * within + 1U) * tile.size / (2 * side);
            const uvec2 to = uvec2(index % grid.x, index / grid.x) * side + within;
            std::memcpy(&atlas.bytes[(std::size_t{to.y} * atlas.size.x + to.x) * 4],
                        &tile.bytes[(std::size_t{from.y} * tile.size.x + from.x) * 4], 4);
        }
    }
    return atlas;
}

} // namespace

Image texture_or_marker(const std::string& name, const BlockTextures& textures, const Log& log) {
    const std::optional<Image> image = find_block_texture(name, textures);
    if (!image) {
        log(Severity::warning,
            fmt::format("there is no block texture named '{}', so it shows as magenta", name));
        return *find_block_texture("#ff00ff");
    }
    if (image->format != PixelFormat::rgba8 || image->bytes.empty() ||
        image->bytes.size() != std::size_t{image->size.x} * image->size.y * 4) {
        throw Error(fmt::format("block texture '{}' must be an rgba8 image", name));
    }
    return *image;
}

Atlas::Atlas(Resources& resources, BlockTextures textures, Log log)
    : resources_(resources),
      textures_(std::move(textures)),
      log_(std::move(log)),
      materials_{resources.create_pbr({.roughness = 1}),
                 resources.create_pbr({.roughness = 1, .emissive = vec3(1.5F)}),
                 resources.create_pbr({.roughness = 1, .alpha_mode = AlphaMode::mask, .double_sided = true}),
                 resources.create_pbr({.roughness = 0.1F, .alpha_mode = AlphaMode::blend})} {}

void Atlas::update(const voxel::BlockRegistry& blocks) {
    const std::span<const std::string> names = blocks.texture_names();
    if (names.size() == tiles_.size()) {
        return;
    }
    for (const std::string& name : names.subspan(tiles_.size())) {
        tiles_.push_back(texture_or_marker(name, textures_, log_));
    }
    const uvec2 grid(quad_atlas_columns,
                     std::bit_ceil(divide_up<std::size_t>(tiles_.size(), quad_atlas_columns)));
    const TextureMap map{resources_.create_texture(join(tiles_, grid)),
                         {.magnify = Filter::nearest, .minify = Filter::nearest, .scale = 1.0F / vec2(grid)}};
    for (const Ref<MaterialInstance>& material : materials_) {
        material->set_map("base_color_map", map);
    }
    material(voxel::Layer::glowing)->set_map("emissive_map", map);
}

} // namespace tessera::terrain
