// Text. All that leads to a Font is here, so other programs need not link it.

#include "frames.hpp"
#include "glyph_atlas.hpp"
#include "layout_cache.hpp"
#include "tessera/draw2d/nodes.hpp"

#include <algorithm>
#include <utility>

namespace tessera {
namespace {

/// Zoomed text takes the next of four sizes to each doubling, so that an animation fills few atlases.
float raster_size(float size, float zoom) {
    constexpr float largest = 256;
    return std::clamp(size * std::exp2(std::ceil(4 * std::log2(zoom) - 0.01F) / 4), 1.0F, largest);
}

/// For what lies within the reach of a picture. std::round() is a call.
int nearest_whole(float value) {
    constexpr int bias = 1 << 22;
    return static_cast<int>(static_cast<double>(value) + (bias + 0.5)) - bias;
}

} // namespace

class Canvas::Glyphs {
public:
    explicit Glyphs(Resources& resources) : atlas(resources) {}

    [[nodiscard]] const Ref<Font>& font_of(const TextStyle& style) const {
        return style.font ? style.font : default_font_;
    }

    void begin(std::uint64_t frame) {
        if (std::exchange(frame_, frame) != frame) {
            atlas.begin_frame();
            layouts.begin_frame();
        }
    }

    GlyphAtlas atlas;
    LayoutCache layouts;

private:
    Ref<Font> default_font_ = std::make_shared<Font>();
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
    return cache.layouts.find(cache.font_of(style), utf8, style.format);
}

void Canvas::text(std::string_view utf8, vec2 position, const TextStyle& style) {
    text(lay_out(utf8, style), position, style);
}

void Canvas::text(const TextLayout& layout, vec2 position, const TextStyle& style) {
    const Transform2D transform = state.transform;
    if (!std::isnormal(transform.zoom())) {
        return;
    }
    GlyphAtlas& atlas = glyphs().atlas;
    GlyphAtlas::Strike& strike =
        atlas.strike(glyphs_->font_of(style), raster_size(style.format.size, transform.zoom()));
    const float per_texel = style.format.size / strike.size;
    const Transform2D texels{transform.x * per_texel, transform.y * per_texel};
    const bool on_pixels = texels.x == vec2(1, 0) && texels.y == vec2(0, 1);
    const Color color = with_opacity(style.color, state.opacity);
    const Smoothing smoothing = std::exchange(state.smoothing, Smoothing::linear);
    for (const TextLayout::Glyph& glyph : layout.glyphs) {
        vec2 origin = transform * (position + glyph.position);
        std::uint32_t shift = 0;
        if (on_pixels) {
            if (!(std::abs(origin.x) + std::abs(origin.y) < 4 * max_image_side)) {
                continue;
            }
            const int steps = nearest_whole(origin.x * GlyphAtlas::shifts_per_pixel);
            shift = static_cast<std::uint32_t>(steps) % GlyphAtlas::shifts_per_pixel;
            origin = {static_cast<float>(steps - static_cast<int>(shift)) / GlyphAtlas::shifts_per_pixel,
                      nearest_whole(origin.y)};
        }
        if (const GlyphAtlas::Entry& entry = atlas.find(strike, glyph.index, shift); entry.texture) {
            const CornerPairs corners =
                moved(on_pixels ? entry.corners : transformed(texels, entry.corners), origin);
            add_on_screen(quad_of(corners, entry.source, color), entry.texture, state.blend);
        }
    }
    state.smoothing = smoothing;
    atlas.upload();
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
