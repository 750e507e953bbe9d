// Reads a map by the TMX Map Format reference.

#include "model/references.hpp"
#include "tiled/document.hpp"

#include <charconv>

namespace tessera {
namespace tiled {
namespace {

namespace fs = std::filesystem;

vec2 pair(Element element, const char* x, const char* y, vec2 fallback = vec2(0)) {
    return {real(element, x, fallback.x), real(element, y, fallback.y)};
}

/// Tiled 1.9 called it "class".
std::string type_of(Element element, const std::string& fallback = {}) {
    return text(element, "type", text(element, "class", fallback.c_str()).c_str());
}

std::vector<vec2> read_points(std::string_view list) {
    std::vector<vec2> points;
    for (std::string_view word = take_word(list); !word.empty(); word = take_word(list)) {
        vec2& point = points.emplace_back();
        const char* comma = std::from_chars(word.begin(), word.end(), point.x).ptr;
        if (comma == word.end() || std::from_chars(comma + 1, word.end(), point.y).ec != std::errc()) {
            throw Error(fmt::format("'{}' is not a point", excerpt(word)));
        }
    }
    return points;
}

/// Changes only what the element states, so that the rest can come from a template.
void read_object_into(Element element, MapObject& object) {
    object.id = whole(element, "id");
    object.name = text(element, "name", object.name.c_str());
    object.type = type_of(element, object.type);
    object.position = pair(element, "x", "y");
    object.size = pair(element, "width", "height", object.size);
    object.rotation = real(element, "rotation", object.rotation);
    object.opacity = real(element, "opacity", object.opacity);
    object.visible = element.attribute("visible").as_bool(object.visible);
    object.gid = static_cast<Gid>(number(element, "gid", object.gid, 0, std::numeric_limits<Gid>::max()));
    constexpr std::array shapes{"rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"};
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (const Element shape = element.child(shapes[index])) {
            object.shape = static_cast<MapObject::Shape>(index);
            object.points = read_points(shape.attribute("points").value());
            object.text = shape.child_value();
        }
    }
    object.shape = object.gid != 0 ? MapObject::Shape::tile : object.shape;
    read_properties(element, object.properties);
}

std::optional<vec2> read_anchor(Element tileset) {
    const std::size_t index = choice(tileset, "objectalignment",
                                     {"unspecified", "topleft", "top", "topright", "left", "center", "right",
                                      "bottomleft", "bottom", "bottomright"});
    return index == 0 ? std::nullopt
                      : std::optional(vec2((index - 1) % 3, std::size_t{(index - 1) / 3}) / 2.0F);
}

void make_transparent(Image& image, const vec4& key) {
    for (std::uint32_t y = 0; y < image.size.y; ++y) {
        for (std::uint32_t x = 0; x < image.size.x; ++x) {
            if (glm::distance(image.at({x, y}), key) < 0.001F) {
                image.set({x, y}, vec4(0));
            }
        }
    }
}

class Reader {
public:
    Reader(const fs::path& path, const fs::path& asset_root)
        : path_(path), folder_(path.parent_path()), finder_(path, asset_root) {}

    TileMapData read() {
        pugi::xml_document document;
        const Element root = load_document(document, path_, "map");
        read_header(root);
        for (const Element tileset : root.children("tileset")) {
            add_tileset(tileset, folder_, whole(tileset, "firstgid", 1, 1));
        }
        std::ranges::sort(map_.tilesets, {}, &Tileset::first_gid);
        map_.layers = read_layers(root, 0);
        return std::move(map_);
    }

private:
    [[nodiscard]] fs::path find_file(const fs::path& folder, const std::string& name) const {
        std::error_code missing; // reading the file reports that
        return fs::weakly_canonical(finder_.require(folder, name), missing);
    }

    void read_header(Element root) {
        if (!root.attribute("tilewidth") || !root.attribute("tileheight")) {
            throw Error("this is not a Tiled map: it has no tile size");
        }
        map_.orientation = static_cast<TileMapData::Orientation>(
            choice(root, "orientation", {"orthogonal", "isometric", "staggered", "hexagonal"}));
        map_.size = {whole(root, "width"), whole(root, "height")};
        map_.tile_size = {whole(root, "tilewidth", 1, 1), whole(root, "tileheight", 1, 1)};
        map_.infinite = root.attribute("infinite").as_bool();
        const std::size_t order =
            choice(root, "renderorder", {"right-down", "right-up", "left-down", "left-up"});
        map_.draw_direction = {order < 2 ? 1 : -1, order % 2 == 0 ? 1 : -1};
        map_.hex_side = whole(root, "hexsidelength");
        map_.stagger_x = choice(root, "staggeraxis", {"y", "x"}) == 1;
        map_.stagger_even = choice(root, "staggerindex", {"odd", "even"}) == 1;
        map_.parallax_origin = pair(root, "parallaxoriginx", "parallaxoriginy");
        map_.background = color(root, "backgroundcolor");
        read_properties(root, map_.properties);
    }

    std::optional<std::uint32_t> add_image(Element image, const fs::path& folder) {
        const std::string source = text(image, "source");
        if (source.empty() && !image.child("data")) {
            return std::nullopt;
        }
        const fs::path path = source.empty() ? fs::path() : find_file(folder, source);
        const std::string key =
            source.empty() ? std::to_string(map_.images.size()) : path.string() + text(image, "trans");
        const auto [known, is_new] = images_.try_emplace(key, map_.images.size());
        if (is_new) {
            const std::string embedded = base64_decoded(image.child_value("data"));
            map_.images.push_back(source.empty()
                                      ? decode_image(std::as_bytes(std::span(embedded)), "an embedded image")
                                      : load_image(path));
            if (const auto transparent = color(image, "trans")) {
                make_transparent(map_.images.back(), *transparent);
            }
        }
        return known->second;
    }

    /// The image decides how many tiles there are, as it does in Tiled.
    void cut_tiles(Element element, std::uint32_t image, Tileset& tileset) const {
        constexpr std::uint32_t max_tiles = 1U << 20U;
        const uvec2 size(whole(element, "tilewidth", 1, 1), whole(element, "tileheight", 1, 1));
        const std::uint32_t margin = whole(element, "margin");
        const std::uint32_t spacing = whole(element, "spacing");
        const uvec2 count = (glm::max(map_.images[image].size, margin) - margin + spacing) / (size + spacing);
        if (count.x * count.y > max_tiles) {
            throw Error(fmt::format("tileset '{}' has more than {} tiles", tileset.name, max_tiles));
        }
        for (std::uint32_t id = 0; id < count.x * count.y; ++id) {
            tileset.tiles[id] = {image, margin + uvec2(id % count.x, id / count.x) * (size + spacing), size};
        }
    }

    void read_tile(Element element, const fs::path& folder, Tile& tile) {
        if (const auto image = add_image(element.child("image"), folder)) {
            const uvec2 size = map_.images[*image].size;
            tile.image = *image;
            tile.corner = glm::min(uvec2(whole(element, "x"), whole(element, "y")), size);
            tile.size = glm::min(uvec2(pair(element, "width", "height", size)), size - tile.corner);
        }
        tile.type = type_of(element);
        read_properties(element, tile.properties);
        for (const Element frame : element.child("animation").children("frame")) {
            const uvec2 values(whole(frame, "tileid"), whole(frame, "duration"));
            tile.animation.push_back({values[0], values[1]});
        }
        for (const Element shape : element.child("objectgroup").children("object")) {
            read_object_into(shape, tile.shapes.emplace_back());
        }
    }

    Tileset read_tileset(Element element, const fs::path& folder) {
        Tileset tileset{.name = text(element, "name"),
                        .offset = pair(element.child("tileoffset"), "x", "y"),
                        .object_anchor = read_anchor(element),
                        .fits_grid = choice(element, "tilerendersize", {"tile", "grid"}) == 1,
                        .keeps_aspect = choice(element, "fillmode", {"stretch", "preserve-aspect-fit"}) == 1};
        read_properties(element, tileset.properties);
        if (const auto image = add_image(element.child("image"), folder)) {
            cut_tiles(element, *image, tileset);
        }
        for (const Element tile : element.children("tile")) {
            read_tile(tile, folder, tileset.tiles[whole(tile, "id")]);
        }
        return tileset;
    }

    void add_tileset(Element element, const fs::path& folder, Gid first_gid) {
        if (element.attribute("source")) {
            const fs::path path = find_file(folder, text(element, "source"));
            pugi::xml_document document;
            map_.tilesets.push_back(in_file(path, [&] {
                return read_tileset(load_document(document, path, "tileset"), path.parent_path());
            }));
            first_gids_[path] = first_gid;
        } else {
            map_.tilesets.push_back(read_tileset(element, folder));
        }
        map_.tilesets.back().first_gid = first_gid;
    }

    /// A template numbers its tiles by a tileset of its own, which the map may not list.
    MapObject read_template(const fs::path& path) {
        pugi::xml_document document;
        const Element root = load_document(document, path, "template");
        MapObject object;
        read_object_into(root.child("object"), object);
        if (const Element tileset = root.child("tileset"); object.gid != 0) {
            const fs::path source = find_file(path.parent_path(), text(tileset, "source"));
            if (!first_gids_.contains(source)) {
                add_tileset(tileset, path.parent_path(), next_free_gid());
            }
            object.gid += first_gids_[source] - whole(tileset, "firstgid", 1, 1);
        }
        return object;
    }

    [[nodiscard]] Gid next_free_gid() const {
        Gid next = 1;
        for (const Tileset& tileset : map_.tilesets) {
            for (const auto& [id, tile] : tileset.tiles) {
                next = std::max(next, tileset.first_gid + id + 1);
            }
        }
        return next;
    }

    MapObject read_object(Element element) {
        MapObject object;
        if (const std::string name = text(element, "template"); !name.empty()) {
            if (!templates_.contains(name)) {
                const fs::path path = find_file(folder_, name);
                templates_[name] = in_file(path, [&] { return read_template(path); });
            }
            object = templates_[name];
        }
        read_object_into(element, object);
        if (const Tile* tile = map_.tile(object.gid)) {
            object.size = object.size == vec2(0) ? vec2(tile->size) : object.size;
            object.type = object.type.empty() ? tile->type : object.type;
            object.properties.insert(tile->properties.begin(), tile->properties.end());
        } else if (object.gid != 0) {
            map_.warnings.push_back(fmt::format("{}: object {} shows tile {}, which no tileset has",
                                                path_.string(), object.id, object.gid & gid_number));
        }
        return object;
    }

    void read_contents(Element element, MapLayer& layer, int depth) {
        if (layer.kind == MapLayer::Kind::tiles) {
            layer.cells = read_cells(element);
        } else if (layer.kind == MapLayer::Kind::objects) {
            for (const Element object : element.children("object")) {
                layer.objects.push_back(read_object(object));
            }
            if (choice(element, "draworder", {"topdown", "index"}) == 0) {
                std::ranges::stable_sort(layer.objects, {},
                                         [](const MapObject& object) { return object.position.y; });
            }
        } else if (layer.kind == MapLayer::Kind::image) {
            layer.image = add_image(element.child("image"), folder_);
            layer.offset =
                element.attribute("offsetx") ? layer.offset : pair(element, "x", "y"); // before Tiled 0.15
            layer.repeat_x = element.attribute("repeatx").as_bool();
            layer.repeat_y = element.attribute("repeaty").as_bool();
        } else {
            layer.layers = read_layers(element, depth + 1);
        }
    }

    std::vector<MapLayer> read_layers(Element parent, int depth) {
        if (constexpr int max_depth = 64; depth > max_depth) {
            throw Error(fmt::format("groups are nested more than {} deep", max_depth));
        }
        constexpr std::array<std::string_view, 4> kinds{"layer", "objectgroup", "imagelayer", "group"};
        std::vector<MapLayer> layers;
        for (const Element element : parent.children()) {
            const auto* kind = std::ranges::find(kinds, element.name());
            if (kind == kinds.end()) {
                continue;
            }
            MapLayer& layer =
                layers.emplace_back(static_cast<MapLayer::Kind>(kind - kinds.begin()), text(element, "name"));
            try {
                layer.visible = element.attribute("visible").as_bool(true);
                layer.opacity = std::clamp(real(element, "opacity", 1), 0.0F, 1.0F);
                layer.tint = color(element, "tintcolor").value_or(vec4(1));
                layer.offset = pair(element, "offsetx", "offsety");
                layer.parallax = pair(element, "parallaxx", "parallaxy", vec2(1));
                layer.blend_mode = text(element, "mode", "normal");
                read_properties(element, layer.properties);
                read_contents(element, layer, depth);
            } catch (const Error& error) {
                throw Error(fmt::format("layer '{}': {}", excerpt(layer.name), error.what()));
            }
        }
        return layers;
    }

    fs::path path_;
    fs::path folder_;
    Finder finder_;
    TileMapData map_;
    std::map<std::string, std::uint32_t> images_;
    std::map<fs::path, Gid> first_gids_; ///< of external tilesets
    std::map<std::string, MapObject> templates_;
};

} // namespace
} // namespace tiled

bool is_tile_map(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".tmx" || extension == ".tmj" || extension == ".json";
}

TileMapData load_tile_map(const std::filesystem::path& path, const std::filesystem::path& asset_root) {
    return in_file(path, [&] { return tiled::Reader(path, asset_root).read(); });
}

} // namespace tessera
