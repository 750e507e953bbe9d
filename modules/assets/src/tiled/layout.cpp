// Where a map's cells lie, in each orientation.

#include "tessera/assets/tile_map.hpp"

#include <algorithm>
#include <bit>

namespace tessera {
namespace {

using Orientation = TileMapData::Orientation;

/// A staggered map is a hexagonal one whose hexagons have no straight side.
struct Honeycomb {
    ivec2 tile;
    ivec2 step;  ///< from cell to cell
    ivec2 shift; ///< of every other row or column
};

bool is_honeycomb(const TileMapData& map) {
    return map.orientation == Orientation::staggered || map.orientation == Orientation::hexagonal;
}

Honeycomb honeycomb_of(const TileMapData& map) {
    const ivec2 tile = map.cell_size();
    const int along = map.stagger_x ? 0 : 1;
    const int side = map.orientation == Orientation::hexagonal ? map.hex_side : 0;
    Honeycomb comb{tile, tile, tile / 2};
    comb.step[along] = std::max((tile[along] - side) / 2 + side, 1);
    comb.shift[along] = 0;
    return comb;
}

bool is_empty(const CellRange& range) {
    return range.first.x >= range.end.x;
}

CellRange join(const CellRange& a, const CellRange& b) {
    if (is_empty(a) || is_empty(b)) {
        return is_empty(a) ? b : a;
    }
    return {glm::min(a.first, b.first), glm::max(a.end, b.end)};
}

/// Calls `visit(layer, offset)` for all layers but groups, whose offsets they inherit.
void for_each_leaf(const std::vector<MapLayer>& layers, vec2 offset, const auto& visit) {
    for (const MapLayer& layer : layers) {
        if (layer.kind == MapLayer::Kind::group) {
            for_each_leaf(layer.layers, offset + layer.offset, visit);
        } else {
            visit(layer, offset + layer.offset);
        }
    }
}

PixelRange grid_bounds(const TileMapData& map) {
    CellRange cells{ivec2(0), map.infinite ? ivec2(0) : map.size};
    if (map.infinite) {
        for_each_leaf(map.layers, vec2(0),
                      [&](const MapLayer& layer, vec2) { cells = join(cells, layer.cells.range()); });
    }
    const ivec2 count = glm::max(cells.end - cells.first, 1);
    const vec2 tile = map.tile_size;
    if (map.orientation == Orientation::orthogonal) {
        return {vec2(cells.first) * tile, vec2(cells.first + count) * tile};
    }
    if (map.orientation == Orientation::isometric) {
        const vec2 min(map.cell_position(cells.first + ivec2(0, count.y - 1)).x,
                       map.cell_position(cells.first).y);
        return {min, min + glm::floor(tile * (static_cast<float>(count.x + count.y) / 2))};
    }
    const Honeycomb comb = honeycomb_of(map);
    const vec2 min = vec2(cells.first) * vec2(comb.step);
    const bool has_shifted = (map.stagger_x ? count.x : count.y) > 1;
    return {min, min + vec2(count - 1) * vec2(comb.step) +
                     vec2(comb.tile + (has_shifted ? comb.shift : ivec2(0)))};
}

MapLayer* find_layer(std::vector<MapLayer>& layers, std::string_view name) {
    for (MapLayer& layer : layers) {
        if (MapLayer* found = layer.name == name ? &layer : find_layer(layer.layers, name)) {
            return found;
        }
    }
    return nullptr;
}

} // namespace

Gid Cells::at(ivec2 cell) const {
    const ivec2 inside = cell & (side - 1);
    const auto block = blocks_.find(std::bit_cast<std::uint64_t>(cell - inside));
    return block == blocks_.end() ? 0 : block->second[inside.y * side + inside.x];
}

void Cells::set(ivec2 cell, Gid gid) {
    if (gid == 0 && at(cell) == 0) {
        return;
    }
    const ivec2 inside = cell & (side - 1);
    blocks_[std::bit_cast<std::uint64_t>(cell - inside)][inside.y * side + inside.x] = gid;
    range_ = join(range_, {cell - inside, cell - inside + side});
}

void Cells::list_within(const CellRange& range, std::vector<ivec2>& cells) const {
    for (const auto& [key, gids] : blocks_) {
        const auto corner = std::bit_cast<ivec2>(key);
        const ivec2 first = glm::max(range.first, corner);
        const ivec2 end = glm::min(range.end, corner + side);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) {
                if (gids[(y - corner.y) * side + x - corner.x] != 0) {
                    cells.emplace_back(x, y);
                }
            }
        }
    }
}

const Tileset* TileMapData::tileset_of(Gid gid) const {
    const auto after = std::ranges::upper_bound(tilesets, gid & gid_number, {}, &Tileset::first_gid);
    return after == tilesets.begin() ? nullptr : &after[-1];
}

const Tile* TileMapData::tile(Gid gid) const {
    const Tileset* tileset = tileset_of(gid);
    if (tileset == nullptr) {
        return nullptr;
    }
    const auto found = tileset->tiles.find((gid & gid_number) - tileset->first_gid);
    return found == tileset->tiles.end() ? nullptr : &found->second;
}

MapLayer* TileMapData::layer(std::string_view name) {
    return find_layer(layers, name);
}

bool TileMapData::is_shifted(int index) const {
    return ((index & 1) != 0) != stagger_even;
}

ivec2 TileMapData::cell_size() const {
    return is_honeycomb(*this) ? glm::max(tile_size & ~1, 2) : tile_size;
}

vec2 TileMapData::cell_position(ivec2 cell) const {
    if (orientation == Orientation::orthogonal) {
        return vec2(cell) * vec2(tile_size);
    }
    if (orientation == Orientation::isometric) {
        return vec2(cell.x - cell.y + size.y - 1, cell.x + cell.y) * vec2(tile_size) / 2.0F;
    }
    const Honeycomb comb = honeycomb_of(*this);
    return vec2(cell) * vec2(comb.step) +
           vec2(is_shifted(stagger_x ? cell.x : cell.y) ? comb.shift : ivec2(0));
}

vec2 TileMapData::object_position(vec2 stored) const {
    if (orientation != Orientation::isometric) {
        return stored;
    }
    const vec2 cell = stored / static_cast<float>(tile_size.y);
    return vec2(cell.x - cell.y + static_cast<float>(size.y), cell.x + cell.y) * vec2(tile_size) / 2.0F;
}

CellRange TileMapData::cells_in(const PixelRange& area) const {
    const vec2 step = is_honeycomb(*this) ? honeycomb_of(*this).step : tile_size;
    vec2 low = area.min / step;
    vec2 high = area.max / step;
    if (orientation == Orientation::isometric) {
        const float middle = static_cast<float>(size.y) / 2;
        const vec2 across(low.x - middle, high.x - middle);
        low = {low.y + across[0], low.y - across[1]};
        high = {high.y + across[1], high.y - across[0]};
    }
    constexpr float farthest = 1U << 29U;
    const auto whole = [](vec2 cell) { return ivec2(glm::clamp(glm::floor(cell), -farthest, farthest)); };
    return {whole(low) - 2, whole(high) + 2};
}

PixelRange TileMapData::bounds() const {
    const PixelRange grid = grid_bounds(*this);
    PixelRange all = grid;
    for_each_leaf(layers, vec2(0), [&](const MapLayer&, vec2 offset) {
        all = {glm::min(all.min, glm::floor(grid.min + offset)),
               glm::max(all.max, glm::ceil(grid.max + offset))};
    });
    return all;
}

} // namespace tessera
