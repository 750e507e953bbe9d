#pragma once

#include "tessera/draw2d/tile_map.hpp"

/// How the command and the viewer show a Tiled map.
namespace tessera::cli {

/// Logs the file's warnings.
[[nodiscard]] TileMapData load_map(const std::filesystem::path& input,
                                   const std::filesystem::path& asset_root = {});
[[nodiscard]] Camera2D framing(const Rect& bounds, uvec2 size);
/// Begins the canvas. A map that is enlarged keeps its pixels sharp, and one that is reduced is smoothed.
void draw_map(Canvas& canvas, uvec2 size, TileMap& map, const Camera2D& camera, const Background& background);

} // namespace tessera::cli
