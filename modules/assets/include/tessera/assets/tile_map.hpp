#pragma once

#include "tessera/assets/image.hpp"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>

/// Maps from the Tiled editor. Lengths are pixels with +Y down, and colours are sRGB with straight alpha.
namespace tessera {

/// Colours and files are text, and objects are their ids. A class's members are named "property.member".
using Property = std::variant<bool, std::int64_t, double, std::string>;
using Properties = std::map<std::string, Property, std::less<>>;

/// A tile's number among all of a map's tilesets, or 0 for none, with these flags.
using Gid = std::uint32_t;
inline constexpr Gid gid_flip_x = 1U << 31U;
inline constexpr Gid gid_flip_y = 1U << 30U;
inline constexpr Gid gid_flip_diagonal = 1U << 29U; ///< on a hexagonal map, a turn of 60 degrees
inline constexpr Gid gid_turn_120 = 1U << 28U;
inline constexpr Gid gid_number = gid_turn_120 - 1;

struct CellRange {
    ivec2 first{0};
    ivec2 end{0};
};

/// A layer's cells, stored in blocks so that an infinite map costs only what it holds.
class Cells {
public:
    [[nodiscard]] Gid at(ivec2 cell) const;
    void set(ivec2 cell, Gid gid);
    /// Of the blocks that ever held a tile.
    [[nodiscard]] const CellRange& range() const { return range_; }
    /// How many cells those blocks have.
    [[nodiscard]] std::size_t capacity() const { return blocks_.size() * side * side; }
    /// Adds the cells that hold a tile to `cells`, in no order.
    void list_within(const CellRange& range, std::vector<ivec2>& cells) const;

    static constexpr int side = 16; ///< of a block

private:
    std::unordered_map<std::uint64_t, std::array<Gid, side * side>> blocks_;
    CellRange range_;
};

struct MapObject {
    enum class Shape : std::uint8_t { rectangle, ellipse, capsule, point, polygon, polyline, text, tile };

    std::uint32_t id = 0;
    std::string name;
    std::string type;
    Shape shape = Shape::rectangle;
    vec2 position{0}; ///< as in the file; see TileMapData::object_position()
    vec2 size{0};
    float rotation = 0; ///< degrees, clockwise
    float opacity = 1;
    bool visible = true;
    Gid gid = 0;
    std::vector<vec2> points;
    std::string text;
    Properties properties;
};

struct Tile {
    struct Frame {
        std::uint32_t tile = 0; ///< in the same tileset
        std::uint32_t milliseconds = 0;
    };

    std::uint32_t image = 0; ///< in the map's images
    uvec2 corner{0};
    uvec2 size{0};
    std::vector<Frame> animation;
    std::string type;
    Properties properties;
    std::vector<MapObject> shapes; ///< for collisions
};

struct Tileset {
    std::string name;
    Gid first_gid = 1;
    vec2 offset{0};
    std::optional<vec2> object_anchor; ///< none: the bottom left, or bottom centre on an isometric map
    bool fits_grid = false;            ///< tiles are drawn at the map's tile size
    bool keeps_aspect = false;
    std::unordered_map<std::uint32_t, Tile> tiles;
    Properties properties;
};

struct MapLayer {
    enum class Kind : std::uint8_t { tiles, objects, image, group };

    Kind kind = Kind::tiles;
    std::string name;
    bool visible = true;
    float opacity = 1;
    vec4 tint{1};
    vec2 offset{0};
    vec2 parallax{1};
    std::string blend_mode = "normal";
    Properties properties;

    Cells cells;
    std::vector<MapObject> objects; ///< in drawing order
    std::optional<std::uint32_t> image;
    bool repeat_x = false;
    bool repeat_y = false;
    std::vector<MapLayer> layers;
};

struct PixelRange {
    vec2 min{0};
    vec2 max{0};
};

struct TileMapData {
    enum class Orientation : std::uint8_t { orthogonal, isometric, staggered, hexagonal };

    Orientation orientation = Orientation::orthogonal;
    ivec2 size{0}; ///< in cells
    ivec2 tile_size{1};
    bool infinite = false;
    ivec2 draw_direction{1}; ///< of an orthogonal map's columns and rows
    int hex_side = 0;
    bool stagger_x = false;
    bool stagger_even = false;
    vec2 parallax_origin{0};
    std::optional<vec4> background;
    Properties properties;
    std::vector<Tileset> tilesets; ///< by rising first_gid
    std::vector<MapLayer> layers;
    std::vector<Image> images;
    std::vector<std::string> warnings;

    /// These are null if there is none. Layers are also looked for inside groups.
    [[nodiscard]] const Tileset* tileset_of(Gid gid) const;
    [[nodiscard]] const Tile* tile(Gid gid) const;
    [[nodiscard]] MapLayer* layer(std::string_view name);

    /// Whether the cells of this row, or with stagger_x this column, are shifted by half.
    [[nodiscard]] bool is_shifted(int index) const;
    /// The tile size, which staggered and hexagonal maps round down to even.
    [[nodiscard]] ivec2 cell_size() const;
    /// The top left of the box around a cell.
    [[nodiscard]] vec2 cell_position(ivec2 cell) const;
    [[nodiscard]] vec2 object_position(vec2 stored) const;
    /// All cells whose boxes meet an area, and some around them.
    [[nodiscard]] CellRange cells_in(const PixelRange& area) const;
    /// The grid, grown for the layers' offsets, as Tiled exports it.
    [[nodiscard]] PixelRange bounds() const;
};

/// Whether the extension is .tmx, .tmj or .json, in any letter case.
[[nodiscard]] bool is_tile_map(const std::filesystem::path& path);
/// Reads TMX or JSON, with the tilesets, templates and images that it names.
/// `asset_root` is as in ModelOptions.
[[nodiscard]] TileMapData load_tile_map(const std::filesystem::path& path,
                                        const std::filesystem::path& asset_root = {});

} // namespace tessera
