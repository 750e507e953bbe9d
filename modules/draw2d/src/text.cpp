// Text, drawn from atlases of glyphs. All that uses a Font is here, so other programs need not link it.

#include "frames.hpp"
#include "tessera/draw2d/nodes.hpp"

#include <algorithm>
#include <utility>

namespace tessera {
namespace {

constexpr std::uint32_t page_side = 512;
constexpr float largest_size = 256;
constexpr float shifts_per_pixel = 4;
constexpr std::size_t most_pages = 32; ///< beyond which the next frame starts afresh

/// Zoomed text takes the next of four sizes to each doubling, so that an animation fills few atlases.
float raster_size(float size, float zoom) {
    return std::clamp(size * std::exp2(std::ceil(4 * std::log2(zoom) - 0.01F) / 4), 1.0F, largest_size);
}

} // namespace

class Canvas::Glyphs {
public:
    struct Entry {
        Handle<Texture> texture; ///< none for a blank
        TexelRect source;
        vec2 corner{0};
    };

    explicit Glyphs(Resources& resources) : resources_(resources) {}

    [[nodiscard]] const Ref<Font>& font_of(const TextStyle& style) const {
        return style.font ? style.font : default_font_;
    }

    void begin(std::uint64_t frame) {
        if (std::exchange(frame_, frame) != frame && pages_.size() > most_pages) {
            entries_.clear();
            pages_.clear();
        }
    }

    const Entry& find(const Ref<Font>& font, std::uint32_t glyph, float size, float shift) {
        const auto [found, is_new] = entries_[font].try_emplace({glyph, size, shift});
        if (is_new) {
            found->second = pack(font->draw(glyph, size, shift));
        }
        return found->second;
    }

    void upload() {
        for (Page& page : pages_) {
            if (std::exchange(page.changed, false)) {
                page.texture->update(page.image);
            }
        }
    }

    TextLayout layout;

private:
    struct Page {
        Image image;
        Ref<Texture> texture;
        uvec2 pen{0};
        std::uint32_t shelf_end = 0;
        bool changed = false;
    };

    /// The last page, with its pen at a free place of `size`.
    Page& make_room(uvec2 size) {
        if (!pages_.empty()) {
            Page& page = pages_.back();
            if (page.pen.x + size.x > page.image.size.x) {
                page.pen = {0, page.shelf_end};
            }
            if (glm::all(glm::lessThanEqual(page.pen + size, page.image.size))) {
                return page;
            }
        }
        const Image blank = Image::blank(glm::max(size, page_side));
        return pages_.emplace_back(blank, resources_.create_texture(blank));
    }

    /// Leaves a clear texel all round, for filtering to fade into.
    Entry pack(const GlyphPicture& picture) {
        if (picture.image.bytes.empty()) {
            return {};
        }
        const uvec2 size = picture.image.size + 2U;
        Page& page = make_room(size);
        for (std::uint32_t y = 0; y < picture.image.size.y; ++y) {
            for (std::uint32_t x = 0; x < picture.image.size.x; ++x) {
                page.image.set(page.pen + uvec2(x, y) + 1U, picture.image.at({x, y}));
            }
        }
        const Entry entry{page.texture->handle(), to_texel_rect(page.pen, size), picture.corner - 1};
        page.shelf_end = std::max(page.shelf_end, page.pen.y + size.y);
        page.pen.x += size.x;
        page.changed = true;
        return entry;
    }

    Resources& resources_;
    Ref<Font> default_font_ = std::make_shared<Font>();
    std::map<Ref<Font>, std::map<std::tuple<std::uint32_t, float, float>, Entry>> entries_;
    std::vector<Page> pages_;
    std::uint64_t frame_ = 0;
};

Canvas::Glyphs& Canvas::glyphs() {
    if (is_part_) {
        throw Error("text cannot be drawn in parallel, because its atlases belong to one thread");
    }
    if (!glyphs_) {
        glyphs_ = std::make_shared<Glyphs>(*resources_);
    }
    glyphs_->begin(frame_);
    return *glyphs_;
}

const TextLayout& Canvas::lay_out(std::string_view utf8, const TextStyle& style) {
    Glyphs& cache = glyphs();
    cache.font_of(style)->lay_out(utf8, style.format, cache.layout);
    return cache.layout;
}

void Canvas::text(std::string_view utf8, vec2 position, const TextStyle& style) {
    text(lay_out(utf8, style), position, style);
}

void Canvas::text(const TextLayout& layout, vec2 position, const TextStyle& style) {
    const Transform2D& transform = state.transform;
    if (!std::isnormal(transform.zoom())) {
        return;
    }
    Glyphs& cache = glyphs();
    const float size = raster_size(style.format.size, transform.zoom());
    const float per_texel = style.format.size / size;
    const Transform2D texels{transform.x * per_texel, transform.y * per_texel};
    const bool on_pixels = texels.x == vec2(1, 0) && texels.y == vec2(0, 1);
    const Smoothing smoothing = std::exchange(state.smoothing, Smoothing::linear);
    for (const TextLayout::Glyph& glyph : layout.glyphs) {
        vec2 origin = transform * (position + glyph.position);
        float shift = 0;
        if (on_pixels && std::isfinite(origin.x)) {
            const float x = std::round(origin.x * shifts_per_pixel) / shifts_per_pixel;
            origin = {std::floor(x), std::round(origin.y)};
            shift = x - origin.x;
        }
        const Glyphs::Entry& entry = cache.find(cache.font_of(style), glyph.index, size, shift);
        if (entry.texture) {
            Quad quad{corners_of({entry.corner, {entry.source.width, entry.source.height}}), entry.source,
                      with_opacity(style.color, state.opacity)};
            for (vec2& corner : quad.corners) {
                corner = origin + texels * corner;
            }
            add_on_screen(quad, entry.texture, state.blend);
        }
    }
    state.smoothing = smoothing;
    cache.upload();
}

void Label::on_draw(Canvas& canvas) {
    if (text != shaped_text_ || style.font != shaped_style_.font || style.format != shaped_style_.format) {
        layout_ = canvas.lay_out(text, style);
        shaped_text_ = text;
        shaped_style_ = style;
    }
    size = layout_.size;
    canvas.text(layout_, area().position, style);
}

} // namespace tessera
