#include "map_staging.hpp"

namespace tessera::cli {

TileMapData load_map(const std::filesystem::path& input, const std::filesystem::path& asset_root) {
    TileMapData map = load_tile_map(input, asset_root);
    for (const std::string& warning : map.warnings) {
        log_to_stderr(Severity::warning, warning);
    }
    return map;
}

Camera2D framing(const Rect& bounds, uvec2 size) {
    const vec2 fit = vec2(size) / bounds.size;
    return {bounds.position + bounds.size / 2.0F, std::min(fit.x, fit.y)};
}

void draw_map(Canvas& canvas, uvec2 size, TileMap& map, const Camera2D& camera,
              const Background& background) {
    const glm::vec<4, std::uint8_t> bytes =
        vec4(linear_to_srgb(background.color), background.color.a) * 255.0F + 0.5F;
    canvas.begin(size, {bytes.r, bytes.g, bytes.b, bytes.a});
    map.smoothing = camera.zoom < 1 ? Smoothing::linear : Smoothing::nearest;
    map.draw(canvas, camera);
}

} // namespace tessera::cli
