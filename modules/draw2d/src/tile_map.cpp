#include "tessera/draw2d/tile_map.hpp"

#include "frames.hpp"

#include <algorithm>
#include <numbers>

namespace tessera {
namespace {

using Orientation = TileMapData::Orientation;

BlendMode blend_mode_named(std::string_view name, BlendMode inherited) {
    using enum BlendMode;
    constexpr std::array<std::pair<std::string_view, BlendMode>, 12> modes{{{"add", additive},
                                                                            {"multiply", multiply},
                                                                            {"screen", screen},
                                                                            {"overlay", overlay},
                                                                            {"darken", darken},
                                                                            {"lighten", lighten},
                                                                            {"color-dodge", color_dodge},
                                                                            {"color-burn", color_burn},
                                                                            {"hard-light", hard_light},
                                                                            {"soft-light", soft_light},
                                                                            {"difference", difference},
                                                                            {"exclusion", exclusion}}};
    const auto* found = std::ranges::find_if(modes, [&](const auto& mode) { return mode.first == name; });
    return found != modes.end() ? found->second : inherited;
}

/// What groups hand down to their layers, besides the canvas's state.
struct Inherited {
    vec2 offset{0};
    vec2 parallax{1};
    vec4 tint{1};
};

/// Null for a tile that is not animated.
const Tile* frame_at(const Tile& tile, const Tileset& tileset, double seconds) {
    double total = 0;
    for (const Tile::Frame& frame : tile.animation) {
        total += frame.milliseconds;
    }
    double rest = total > 0 ? seconds * 1000 - total * std::floor(seconds * 1000 / total) : -1;
    for (const Tile::Frame& frame : tile.animation) {
        rest -= frame.milliseconds;
        if (rest < 0) {
            const auto found = tileset.tiles.find(frame.tile);
            return found != tileset.tiles.end() ? &found->second : nullptr;
        }
    }
    return nullptr;
}

/// Calls `visit(cell)` for those that may show, in the order in which they overlap.
void for_each_cell(const TileMapData& map, const CellRange& range, const auto& visit) {
    const auto& [first, end] = range;
    if (map.orientation == Orientation::isometric) {
        for (int sum = first.x + first.y; sum < end.x + end.y - 1; ++sum) {
            for (int x = std::max(first.x, sum - end.y + 1); x < std::min(end.x, sum - first.y + 1); ++x) {
                visit(ivec2(x, sum - x));
            }
        }
        return;
    }
    const bool orthogonal = map.orientation == Orientation::orthogonal;
    const ivec2 direction = orthogonal ? map.draw_direction : ivec2(1);
    const ivec2 start = glm::mix(first, end - 1, glm::lessThan(direction, ivec2(0)));
    const int rounds = !orthogonal && map.stagger_x ? 2 : 1; // the raised half of a row, then the lowered
    for (int row = 0; row < (end.y - first.y) * rounds; ++row) {
        for (int column = 0; column < end.x - first.x; ++column) {
            const ivec2 cell = start + ivec2(column, row / rounds) * direction;
            if (rounds == 1 || map.is_shifted(cell.x) == (row % 2 == 1)) {
                visit(cell);
            }
        }
    }
}

/// A cell's place in that order.
std::array<int, 3> rank_of(const TileMapData& map, ivec2 cell) {
    if (map.orientation == Orientation::isometric) {
        return {cell.x + cell.y, 0, cell.x};
    }
    if (map.orientation == Orientation::orthogonal) {
        return {cell.y * map.draw_direction.y, 0, cell.x * map.draw_direction.x};
    }
    return {cell.y, map.stagger_x && map.is_shifted(cell.x) ? 1 : 0, cell.x};
}

} // namespace

/// Draws the layers for one frame.
class TileMap::Painter {
public:
    Painter(TileMap& map, Canvas& canvas)
        : map_(map), data_(map.data), canvas_(canvas), base_(canvas.state.transform) {
        const vec2 middle = base_.inverse() * (vec2(canvas.size()) / 2.0F);
        scroll_ = map.parallax ? middle - data_.parallax_origin : vec2(0);
    }

    void draw_layers(const std::vector<MapLayer>& layers, const Inherited& outer) {
        const Canvas::State state = canvas_.state;
        for (const MapLayer& layer : layers) {
            if (!layer.visible) {
                continue;
            }
            const Inherited own{outer.offset + layer.offset, outer.parallax * layer.parallax,
                                outer.tint * layer.tint};
            canvas_.state.transform = base_ * Transform2D::from(own.offset + scroll_ * (1.0F - own.parallax));
            canvas_.state.opacity = state.opacity * layer.opacity;
            canvas_.state.blend.mode = blend_mode_named(layer.blend_mode, state.blend.mode);
            tint_ = to_color(own.tint * 255.0F);
            draw_cells(layer.cells);
            for (const MapObject& object : layer.objects) {
                draw_object(object);
            }
            if (layer.image) {
                draw_image(layer);
            }
            draw_layers(layer.layers, own);
        }
        canvas_.state = state;
    }

private:
    /// A tile as it is drawn, from the bottom left of its box.
    struct Stamp {
        Gid gid = 0;
        Handle<Texture> texture; ///< none draws nothing
        TexelRect source;
        CornerPairs corners{};
    };

    void draw_stamp(const Stamp& stamp, vec2 bottom_left) {
        if (stamp.texture) {
            canvas_.add(quad_of(moved(stamp.corners, bottom_left), stamp.source, tint_), stamp.texture);
        }
    }

    /// Fills a box with a tile. No size is the tile's own.
    [[nodiscard]] Stamp make_stamp(Gid gid, std::optional<vec2> box) const {
        const Tile* named = data_.tile(gid);
        if (named == nullptr) {
            return {gid};
        }
        const Tileset& tileset = *data_.tileset_of(gid);
        const Tile* frame = frame_at(*named, tileset, map_.time);
        const Tile& tile = frame != nullptr ? *frame : *named;
        if (tile.size.x == 0 || tile.size.y == 0) {
            return {gid};
        }
        vec2 room = box.value_or(tileset.fits_grid ? vec2(data_.tile_size) : vec2(tile.size));
        vec2 stretch = room / vec2(tile.size);
        stretch = tileset.keeps_aspect ? vec2(std::min(stretch.x, stretch.y)) : stretch;

        vec2 across(static_cast<float>(tile.size.x) * stretch.x / 2, 0);
        vec2 down(0, static_cast<float>(tile.size.y) * stretch.y / 2);
        const bool hexagonal = data_.orientation == Orientation::hexagonal;
        if ((gid & gid_flip_diagonal) != 0 && !hexagonal) {
            across = {0, across.x};
            down = {down.y, 0};
            room = {room.y, room.x};
        }
        const int sixths =
            hexagonal ? ((gid & gid_flip_diagonal) != 0 ? 1 : 0) + ((gid & gid_turn_120) != 0 ? 2 : 0) : 0;
        const Transform2D pose =
            Transform2D::from(tileset.offset * stretch + vec2(room.x, -room.y) / 2.0F,
                              static_cast<float>(sixths) * std::numbers::pi_v<float> / 3,
                              {(gid & gid_flip_x) != 0 ? -1 : 1, (gid & gid_flip_y) != 0 ? -1 : 1});
        return {gid, map_.textures_.at(tile.image)->handle(), to_texel_rect(tile.corner, tile.size),
                transformed(pose,
                            {pair_of(-across - down, across - down), pair_of(across + down, down - across)})};
    }

    const Stamp& stamp_for_cell(Gid gid) {
        constexpr Gid flags_apart = 37;
        Stamp& stamp = stamps_[(gid + gid / gid_turn_120 * flags_apart) % stamps_.size()];
        if (stamp.gid != gid) {
            stamp = make_stamp(gid, {});
        }
        return stamp;
    }

    void draw_cells(const Cells& cells) {
        const Rect area = canvas_.visible_area();
        CellRange range =
            data_.cells_in({area.position - map_.overhang_, area.position + area.size + map_.overhang_});
        range = {glm::max(range.first, cells.range().first), glm::min(range.end, cells.range().end)};
        if (range.first.x >= range.end.x || range.first.y >= range.end.y) {
            return;
        }
        const vec2 to_bottom(0, data_.cell_size().y);
        const auto draw_cell = [&](ivec2 cell) {
            if (const Gid gid = cells.at(cell); gid != 0) {
                draw_stamp(stamp_for_cell(gid), data_.cell_position(cell) + to_bottom);
            }
        };
        const ivec2 extent = range.end - range.first;
        if (static_cast<std::uint64_t>(extent.x) * extent.y <= 16 * cells.capacity()) {
            for_each_cell(data_, range, draw_cell);
            return;
        }
        // Islands may lie millions of cells apart.
        map_.sparse_cells_.clear();
        cells.list_within(range, map_.sparse_cells_);
        std::ranges::sort(map_.sparse_cells_, {}, [&](ivec2 cell) { return rank_of(data_, cell); });
        std::ranges::for_each(map_.sparse_cells_, draw_cell);
    }

    void draw_object(const MapObject& object) {
        const Tileset* tileset = data_.tileset_of(object.gid);
        if (!object.visible || tileset == nullptr) {
            return;
        }
        const vec2 anchor =
            tileset->object_anchor.value_or(vec2(data_.orientation == Orientation::isometric ? 0.5F : 0, 1));
        const Canvas::State state = canvas_.state;
        canvas_.state.transform = state.transform * Transform2D::from(data_.object_position(object.position),
                                                                      glm::radians(object.rotation));
        canvas_.state.opacity *= object.opacity;
        draw_stamp(make_stamp(object.gid, object.size), (vec2(0, 1) - anchor) * object.size);
        canvas_.state = state;
    }

    void draw_image(const MapLayer& layer) {
        constexpr float most_repeats = 2048; // along each axis, by when they are smaller than pixels
        const SpriteFrame frame(map_.textures_.at(*layer.image));
        const Rect area = canvas_.visible_area();
        const glm::bvec2 repeats(layer.repeat_x, layer.repeat_y);
        const vec2 first = glm::mix(vec2(0), glm::floor(area.position / frame.size), repeats);
        const ivec2 count = glm::mix(vec2(1), glm::min(area.size / frame.size + 2.0F, most_repeats), repeats);
        repeats_ += static_cast<float>(count.x * count.y - 1);
        if (repeats_ > most_repeats * most_repeats) {
            throw Error(
                "a map's image layers repeat more than 4 million times in one picture; use larger images");
        }
        for (int y = 0; y < count.y; ++y) {
            for (int x = 0; x < count.x; ++x) {
                canvas_.sprite(frame, Rect{(first + vec2(x, y)) * frame.size, frame.size}, {tint_});
            }
        }
    }

    TileMap& map_;
    const TileMapData& data_;
    Canvas& canvas_;
    Transform2D base_;
    vec2 scroll_{0};
    Color tint_;
    float repeats_ = 0;
    std::array<Stamp, 512> stamps_{}; ///< of the cells so far, by hash
};

TileMap::TileMap(Resources& resources, TileMapData map) : data(std::move(map)) {
    for (const Image& image : data.images) {
        textures_.push_back(resources.create_texture(image));
    }
    for (const Tileset& tileset : data.tilesets) {
        for (const auto& [id, tile] : tileset.tiles) {
            overhang_ = std::max(overhang_, glm::length(vec2(tile.size)) + glm::length(tileset.offset));
        }
    }
}

Rect TileMap::bounds() const {
    const PixelRange range = data.bounds();
    return {range.min, range.max - range.min};
}

void TileMap::on_draw(Canvas& canvas) {
    if (std::isnormal(canvas.state.transform.determinant())) {
        canvas.state.smoothing = smoothing;
        Painter(*this, canvas).draw_layers(data.layers, {});
    }
}

} // namespace tessera
