#pragma once

#include "tessera/assets/tile_map.hpp"
#include "tessera/draw2d/node.hpp"

namespace tessera {

/// A Tiled map's tiles, images and tile objects. A frame costs only the cells that are visible.
class TileMap : public Node2D {
public:
    TileMap(Resources& resources, TileMapData map);
    TileMap(Resources& resources, const std::filesystem::path& path)
        : TileMap(resources, load_tile_map(path)) {}

    /// What the map covers, in its own pixels.
    [[nodiscard]] Rect bounds() const;

    /// Its layers, cells and objects may be changed at any time, but not its images or tilesets.
    TileMapData data;
    double time = 0;      ///< seconds, for animated tiles
    bool parallax = true; ///< by the middle of what the canvas shows
    Smoothing smoothing = Smoothing::nearest;

protected:
    void on_update(float seconds) override { time += seconds; }
    void on_draw(Canvas& canvas) override;

private:
    class Painter;

    std::vector<Ref<Texture>> textures_;
    std::vector<ivec2> sparse_cells_;
    float overhang_ = 0; ///< the farthest that a tile reaches out of its cell
};

} // namespace tessera
