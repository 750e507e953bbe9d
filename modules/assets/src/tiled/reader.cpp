// Reads a map by the TMX Map Format reference.

#include "tiled/images.hpp"
#include "tiled/objects.hpp"

#include <set>

namespace tessera {
namespace tiled {
namespace {

namespace fs = std::filesystem;

std::optional<vec2> read_anchor(Element tileset) {
    const std::size_t index = choice(tileset, "objectalignment",
                                     {"unspecified", "topleft", "top", "topright", "left", "center", "right",
                                      "bottomleft", "bottom", "bottomright"});
    return index == 0 ? std::nullopt
                      : std::optional(vec2((index - 1) % 3, std::size_t{(index - 1) / 3}) / 2.0F);
}

class Reader {
public:
    Reader(const fs::path& path, const fs::path& asset_root)
        : path_(path), folder_(path.parent_path()), finder_(path, asset_root) {}

    TileMapData read() {
        pugi::xml_document document;
        const Element root = load_document(document, path_, "map");
        read_header(root);
        check_cell_count(root);
        for (const Element tileset : root.children("tileset")) {
            add_tileset(tileset, folder_, whole(tileset, "firstgid", 1, 1));
        }
        std::ranges::sort(map_.tilesets, {}, &Tileset::first_gid);
        map_.layers = read_layers(root, 0);
        images_.decode();
        return std::move(map_);
    }

private:
    /// A few bytes can ask for another copy of a template, of a tile's properties or of a whole file.
    void count_copy(std::uint64_t bytes) {
        constexpr std::uint64_t max_mebibytes = 256;
        copied_bytes_ += bytes;
        if (copied_bytes_ > max_mebibytes << 20U) {
            throw Error(fmt::format("its objects and repeated tilesets take more than the limit of {} MiB",
                                    max_mebibytes));
        }
    }

    [[nodiscard]] fs::path find_file(const fs::path& folder, const std::string& name) const {
        return real_path(finder_.require(folder, name));
    }

    [[nodiscard]] Element load_part(pugi::xml_document& document, const fs::path& path, const char* kind) {
        constexpr std::uint64_t growth = 32; // from text to memory, at worst
        const Element root = load_document(document, path, kind);
        count_copy(parts_read_.insert(path).second ? 0 : growth * fs::file_size(path));
        return root;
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

    /// The image decides how many tiles there are, as it does in Tiled.
    void cut_tiles(Element element, std::uint32_t image, Tileset& tileset) {
        constexpr std::uint32_t max_tiles = 1U << 20U;
        const uvec2 size(whole(element, "tilewidth", 1, 1), whole(element, "tileheight", 1, 1));
        const std::uint32_t margin = whole(element, "margin");
        const std::uint32_t spacing = whole(element, "spacing");
        const uvec2 count = (glm::max(map_.images[image].size, margin) - margin + spacing) / (size + spacing);
        cut_tiles_ += count.x * count.y;
        if (cut_tiles_ > max_tiles) {
            throw Error(fmt::format("with '{}', its tilesets have more than the limit of {} tiles",
                                    excerpt(tileset.name), max_tiles));
        }
        for (std::uint32_t id = 0; id < count.x * count.y; ++id) {
            tileset.tiles[id] = {image, margin + uvec2(id % count.x, id / count.x) * (size + spacing), size};
        }
    }

    void read_tile(Element element, const fs::path& folder, Tile& tile) {
        if (const auto image = images_.add(element.child("image"), folder)) {
            const uvec2 size = map_.images[*image].size;
            tile.image = *image;
            tile.corner = glm::min(uvec2(whole(element, "x"), whole(element, "y")), size);
            tile.size =
                glm::min(uvec2(glm::max(pair(element, "width", "height", size), 0.0F)), size - tile.corner);
        }
        tile.type = type_of(element);
        read_properties(element, tile.properties);
        for (const Element frame : element.child("animation").children("frame")) {
            const uvec2 values(whole(frame, "tileid"), whole(frame, "duration"));
            tile.animation.push_back({values[0], values[1]});
        }
        if (constexpr std::size_t max_frames = 4096; tile.animation.size() > max_frames) {
            throw Error(fmt::format("a tile's animation has more than the limit of {} frames", max_frames));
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
        if (const auto image = images_.add(element.child("image"), folder)) {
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
                return read_tileset(load_part(document, path, "tileset"), path.parent_path());
            }));
            first_gids_[path] = first_gid;
        } else {
            map_.tilesets.push_back(read_tileset(element, folder));
        }
        map_.tilesets.back().first_gid = first_gid;
        next_free_gid_ = std::max(next_free_gid_, first_gid + 1);
        for (const auto& [id, tile] : map_.tilesets.back().tiles) {
            next_free_gid_ = std::max(next_free_gid_, first_gid + id + 1);
        }
    }

    /// A template numbers its tiles by a tileset of its own, which the map may not list.
    MapObject read_template(const fs::path& path) {
        pugi::xml_document document;
        const Element root = load_part(document, path, "template");
        MapObject object;
        read_object_into(root.child("object"), object);
        if (const Element tileset = root.child("tileset"); object.gid != 0) {
            const fs::path source = find_file(path.parent_path(), text(tileset, "source"));
            if (!first_gids_.contains(source)) {
                add_tileset(tileset, path.parent_path(), next_free_gid_);
            }
            object.gid += first_gids_[source] - whole(tileset, "firstgid", 1, 1);
        }
        return object;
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
        count_copy(bytes_of(object));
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
            layer.image = images_.add(element.child("image"), folder_);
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
    Images images_{finder_, map_.images};
    Gid next_free_gid_ = 1;
    std::uint32_t cut_tiles_ = 0;
    std::uint64_t copied_bytes_ = 0;
    std::set<fs::path> parts_read_;
    std::map<fs::path, Gid> first_gids_; ///< of external tilesets
    std::map<std::string, MapObject> templates_;
};

} // namespace
} // namespace tiled

bool is_tile_map(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".tmx" || extension == ".tmj" || extension == ".json";
}

TileMapData load_tile_map(const std::filesystem::path& path, const std::filesystem::path& asset_root) {
    return in_file(path, [&] { return tiled::Reader(path, asset_root).read(); });
}

} // namespace tessera
