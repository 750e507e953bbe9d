#include "map_viewer.hpp"

#include "map_staging.hpp"

#include <algorithm>

namespace tessera::viewer {
namespace {

bool is_animated(const TileMapData& map) {
    return std::ranges::any_of(map.tilesets, [](const Tileset& tileset) {
        return std::ranges::any_of(tileset.tiles,
                                   [](const auto& tile) { return !tile.second.animation.empty(); });
    });
}

/// Keeps the point under the cursor where it is. Returns whether anything moved.
bool steer(Camera2D& camera, const Camera2D& framed, const Input& input, vec2 size) {
    constexpr float zoom_per_notch = 1.2F;
    const vec2 drag = input.drag(Key::mouse_left) + input.drag(Key::mouse_right);
    const vec2 cursor = input.mouse_position() - size / 2.0F;
    const vec2 held = camera.center + (cursor - drag) / camera.zoom;
    camera.zoom = std::clamp(camera.zoom * std::pow(zoom_per_notch, input.wheel().y), framed.zoom / 8,
                             std::max(framed.zoom, 64.0F));
    camera.center = held - cursor / camera.zoom;
    camera = input.was_pressed(Key::f) ? framed : camera;
    return drag != vec2(0) || input.wheel().y != 0 || input.was_pressed(Key::f);
}

} // namespace

std::filesystem::path hand_over(App& app, const std::filesystem::path& file) {
    try {
        if (is_tile_map(file)) {
            std::ignore = load_tile_map(file);
        } else {
            std::ignore = load_model(file, {.for_rendering = false});
        }
    } catch (const Error& error) {
        app.show_error("open", error.what());
        return {};
    }
    app.quit();
    return file;
}

std::filesystem::path view_map(AppDesc desc, const cli::RenderOptions& options) {
    TileMapData data = cli::load_map(options.input);
    desc.title = options.input.filename().string();
    desc.redraw = is_animated(data) ? Redraw::always : Redraw::on_request;
    App app(std::move(desc));
    TileMap map(app.resources(), std::move(data));
    map.parallax = false;
    Camera2D camera = cli::framing(map.bounds(), app.picture_size());
    std::filesystem::path successor;
    app.add_system(Stage::update, [&] {
        if (!app.input().dropped_files().empty()) {
            successor = hand_over(app, app.input().dropped_files().back());
        }
    });
    app.add_system(Stage::render, [&] {
        const uvec2 size = app.picture_size();
        if (steer(camera, cli::framing(map.bounds(), size), app.input(), size)) {
            app.redraw();
        }
        map.time = options.time.value_or(0) + app.time().elapsed;
        cli::draw_map(app.canvas(), size, map, camera, options.background);
    });
    app.run();
    return successor;
}

} // namespace tessera::viewer
