#include "map.hpp"

#include "map_staging.hpp"
#include "tessera/render/compositor.hpp"
#include "timing.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera::cli {
namespace {

using Json = nlohmann::ordered_json;

void list_layers(const std::vector<MapLayer>& layers, const std::string& prefix, Json& names,
                 std::size_t& objects) {
    for (const MapLayer& layer : layers) {
        names.push_back(prefix + layer.name);
        objects += layer.objects.size();
        list_layers(layer.layers, prefix + layer.name + "/", names, objects);
    }
}

uvec2 own_size(const Rect& bounds, const std::filesystem::path& input) {
    if (std::max(bounds.size.x, bounds.size.y) > max_image_side) {
        throw Error(
            fmt::format("{}: the map is {}x{} pixels, but a picture's side can be at most {}; use --size to "
                        "draw it smaller",
                        input.string(), bounds.size.x, bounds.size.y, max_image_side));
    }
    return bounds.size;
}

} // namespace

Json describe_map(const std::filesystem::path& input) {
    const TileMapData map = load_map(input);
    constexpr std::array orientations{"orthogonal", "isometric", "staggered", "hexagonal"};
    const uvec2 pixels = map.bounds().max - map.bounds().min;
    Json summary{{"file", input.string()},
                 {"orientation", orientations.at(static_cast<std::size_t>(map.orientation))},
                 {"infinite", map.infinite},
                 {"cells", {map.size.x, map.size.y}},
                 {"tile_size", {map.tile_size.x, map.tile_size.y}},
                 {"pixels", {pixels.x, pixels.y}},
                 {"tilesets", Json::array()},
                 {"layers", Json::array()}};
    for (const Tileset& tileset : map.tilesets) {
        summary["tilesets"].push_back(tileset.name);
    }
    std::size_t objects = 0;
    list_layers(map.layers, "", summary["layers"], objects);
    summary["objects"] = objects;
    summary["properties"] = Json::object();
    for (const auto& [name, property] : map.properties) {
        summary["properties"][name] = std::visit([](const auto& value) { return Json(value); }, property);
    }
    return summary;
}

void render_map(const RenderOptions& options) {
    if (image_file_type(options.output) == ImageFileType::exr) {
        throw Error(fmt::format("{}: a map has no linear light to keep; write a .png or a .jpg",
                                options.output.string()));
    }
    TileMapData data = load_map(options.input); // before the device, so that a bad file gives one message
    const PixelRange range = data.bounds();
    const Rect bounds{range.min, range.max - range.min};
    const uvec2 size = options.size_is_given ? options.size : own_size(bounds, options.input);

    Renderer renderer({.device = options.device});
    TileMap map(renderer.resources(), std::move(data));
    map.time = options.time.value_or(0);
    map.parallax = false;

    Canvas canvas(renderer.resources());
    Compositor compositor(renderer);
    compositor.raster = options.settings.raster;
    Target target(renderer.resources(), TargetDesc{size});
    const auto draw = [&] {
        draw_map(canvas, size, map, framing(bounds, size), options.background);
        compositor.draw(target, canvas.queue());
    };
    draw();
    save_image(renderer.read(target), options.output);

    if (options.stats) {
        const double frame_ms = median_milliseconds(options.repeat, draw);
        const QueueStats& stats = compositor.stats();
        fmt::print("{}\n", Json{{"device", renderer.device().info().name},
                                {"frame_ms", frame_ms},
                                {"batches", stats.batches},
                                {"draws", stats.draws},
                                {"vertices", stats.vertices}}
                               .dump());
    }
}

} // namespace tessera::cli
