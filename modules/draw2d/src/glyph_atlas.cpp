#include "glyph_atlas.hpp"

#include "frames.hpp"

#include <utility>

namespace tessera {

void GlyphAtlas::begin_frame() {
    if (constexpr std::size_t most_pages = 32; pages_.size() > most_pages) {
        strikes_.clear();
        pages_.clear();
    }
}

GlyphAtlas::Strike& GlyphAtlas::strike(const Ref<Font>& font, float size) {
    return strikes_[font].try_emplace(size, font.get(), size).first->second;
}

void GlyphAtlas::upload() {
    for (Page& page : pages_) {
        if (std::exchange(page.changed, false)) {
            page.texture->update(page.image);
        }
    }
}

const GlyphAtlas::Entry& GlyphAtlas::add(Strike& strike, std::uint32_t glyph, std::uint32_t shift) {
    return strike.entries[glyph * shifts_per_pixel + shift] =
               pack(strike.font->draw(glyph, strike.size, static_cast<float>(shift) / shifts_per_pixel));
}

/// Leaves a clear texel all round, for filtering to fade into.
GlyphAtlas::Entry GlyphAtlas::pack(const GlyphPicture& picture) {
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
    const Entry entry{page.texture->handle(), to_texel_rect(page.pen, size),
                      pairs_between(picture.corner - 1, picture.corner - 1 + ivec2(size))};
    page.shelf_end = std::max(page.shelf_end, page.pen.y + size.y);
    page.pen.x += size.x;
    page.changed = true;
    return entry;
}

GlyphAtlas::Page& GlyphAtlas::make_room(uvec2 size) {
    if (!pages_.empty()) {
        Page& page = pages_.back();
        if (page.pen.x + size.x > page.image.size.x) {
            page.pen = {0, page.shelf_end};
        }
        if (glm::all(glm::lessThanEqual(page.pen + size, page.image.size))) {
            return page;
        }
    }
    constexpr std::uint32_t page_side = 512;
    const Image blank = Image::blank(glm::max(size, page_side));
    return pages_.emplace_back(blank, resources_.create_texture(blank));
}

} // namespace tessera
