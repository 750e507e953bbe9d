#include "map.hpp"

#include "map_staging.hpp"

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

MapPicture::MapPicture(Renderer& renderer, TileMapData data, const RenderOptions& options)
    : renderer_(renderer),
      background_(options.background),
      bounds_{data.bounds().min, data.bounds().max - data.bounds().min},
      target_(renderer.resources(),
              TargetDesc{options.size_is_given ? options.size : own_size(bounds_, options.input)}),
      map_(renderer.resources(), std::move(data)),
      canvas_(renderer.resources()),
      compositor_(renderer) {
    if (image_file_type(options.outputs.color) == ImageFileType::exr) {
        throw Error(fmt::format("{}: a map has no linear light to keep; write a .png or a .jpg",
                                options.outputs.color.string()));
    }
    map_.time = options.time.value_or(0);
    map_.parallax = false;
    compositor_.raster = options.settings.raster;
}

void MapPicture::draw() {
    const uvec2 size = target_.desc().size;
    draw_map(canvas_, size, map_, framing(bounds_, size), background_);
    compositor_.draw(target_, canvas_.queue());
}

} // namespace tessera::cli
