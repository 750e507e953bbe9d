#pragma once

#include "render_options.hpp"
#include "tessera/draw2d/tile_map.hpp"
#include "tessera/render/compositor.hpp"

#include <nlohmann/json_fwd.hpp>

/// What the subcommands do with Tiled maps.
namespace tessera::cli {

[[nodiscard]] nlohmann::ordered_json describe_map(const std::filesystem::path& input);

/// A whole map, ready to be drawn as the options ask.
class MapPicture {
public:
    MapPicture(Renderer& renderer, TileMapData data, const RenderOptions& options);

    void draw();
    [[nodiscard]] Image read() const { return renderer_.read(target_); }
    [[nodiscard]] const QueueStats& stats() const { return compositor_.stats(); }

private:
    Renderer& renderer_;
    Background background_;
    Rect bounds_;
    Target target_;
    TileMap map_;
    Canvas canvas_;
    Compositor compositor_;
};

} // namespace tessera::cli
