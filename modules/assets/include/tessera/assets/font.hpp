#pragma once

#include "tessera/assets/image.hpp"

#include <memory>

/// Text is measured in pixels with +Y down.
namespace tessera {

enum class Alignment : std::uint8_t { left, center, right };

struct TextFormat {
    float size = 16;      ///< of an em
    float wrap_width = 0; ///< 0 breaks lines only at line feeds
    Alignment alignment = Alignment::left;
    float line_spacing = 1; ///< times the font's own

    bool operator==(const TextFormat&) const = default;
};

struct TextLayout {
    struct Glyph {
        std::uint32_t index = 0; ///< in the font; 0 is its box for what it lacks
        vec2 position{0};        ///< of its origin on the baseline, from the text's top left
    };

    std::vector<Glyph> glyphs;
    vec2 size{0};
    std::uint32_t line_count = 0;
};

struct GlyphPicture {
    Image image;     ///< white, with the coverage as alpha
    ivec2 corner{0}; ///< from the glyph's origin
};

/// A TrueType or OpenType font, for one thread at a time.
class Font {
public:
    /// DejaVu Sans, which is built in.
    Font();
    explicit Font(const std::filesystem::path& path);
    ~Font();
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    /// Shapes UTF-8, reusing the memory of `layout`. Each line takes its direction from its first letters.
    void lay_out(std::string_view text, const TextFormat& format, TextLayout& layout) const;
    /// `shift` moves it right by a fraction of a pixel.
    [[nodiscard]] GlyphPicture draw(std::uint32_t glyph, float size, float shift = 0) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
