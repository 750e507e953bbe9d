#pragma once

#include "point_pair.hpp"
#include "tessera/assets/font.hpp"

#include <map>
#include <unordered_map>

namespace tessera {

/// Pictures of glyphs, packed on shelves in textures as they are first needed.
class GlyphAtlas {
public:
    /// A glyph has a picture for each of this many places across a pixel.
    static constexpr std::uint32_t shifts_per_pixel = 4;

    struct Entry {
        Handle<Texture> texture; ///< none for a blank
        TexelRect source;
        CornerPairs corners{}; ///< in texels, from the glyph's origin
    };

    /// One font at one size.
    struct Strike {
        const Font* font;
        float size;
        std::unordered_map<std::uint32_t, Entry> entries; ///< by glyph and shift
    };

    explicit GlyphAtlas(Resources& resources) : resources_(resources) {}

    /// Starts afresh if there are many pages, so no strike or entry lasts beyond this.
    void begin_frame();
    [[nodiscard]] Strike& strike(const Ref<Font>& font, float size);
    [[nodiscard]] const Entry& find(Strike& strike, std::uint32_t glyph, std::uint32_t shift) {
        const auto known = strike.entries.find(glyph * shifts_per_pixel + shift);
        return known != strike.entries.end() ? known->second : add(strike, glyph, shift);
    }
    /// Brings the textures up to date with what has been found.
    void upload();

private:
    struct Page {
        Image image;
        Ref<Texture> texture;
        uvec2 pen{0};
        std::uint32_t shelf_end = 0;
        bool changed = false;
    };

    [[nodiscard]] const Entry& add(Strike& strike, std::uint32_t glyph, std::uint32_t shift);
    [[nodiscard]] Entry pack(const GlyphPicture& picture);
    /// The last page, with its pen at a free place of `size`.
    [[nodiscard]] Page& make_room(uvec2 size);

    Resources& resources_;
    std::map<Ref<Font>, std::map<float, Strike>> strikes_;
    std::vector<Page> pages_;
};

} // namespace tessera
