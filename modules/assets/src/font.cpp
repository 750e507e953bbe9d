#include "tessera/assets/font.hpp"

#include "model/references.hpp"
#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <hb.h>

#include <algorithm>

// The assembler embeds the file at once, where a compiler would take seconds over an array.
asm(".pushsection .rodata\n"
    "tessera_font_start: .incbin \"" TESSERA_DEFAULT_FONT "\"\n"
    "tessera_font_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const std::byte tessera_font_start[], tessera_font_end[];

namespace tessera {
namespace {

template <typename T, typename Result = void>
using Owner = std::unique_ptr<T, Result (*)(T*)>;

/// After a space or a hyphen, and around the characters of scripts that are written without spaces.
bool may_break_before(std::string_view text, std::size_t at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const bool is_ideograph = lead >= 0xE4 && lead <= 0xE9;
    const bool is_kana = lead == 0xE3 && !text.substr(at).starts_with("\xE3\x80");
    return text[at] != ' ' && (text[at - 1] == ' ' || text[at - 1] == '-' || is_ideograph || is_kana);
}

} // namespace

struct Font::Impl {
    Impl(Blob bytes, const std::string& name) : file(std::move(bytes)) {
        FT_Library new_library = nullptr;
        FT_Init_FreeType(&new_library);
        library.reset(new_library);
        FT_Face new_face = nullptr;
        FT_New_Memory_Face(new_library, reinterpret_cast<const FT_Byte*>(file.bytes.data()),
                           static_cast<FT_Long>(file.bytes.size()), 0, &new_face);
        face.reset(new_face);
        if (!face || !FT_IS_SFNT(face) || !FT_IS_SCALABLE(face)) {
            throw Error(fmt::format("{}: this is not a TrueType or OpenType font with outlines", name));
        }
        const Owner<hb_blob_t> blob(hb_blob_create(reinterpret_cast<const char*>(file.bytes.data()),
                                                   static_cast<unsigned>(file.bytes.size()),
                                                   HB_MEMORY_MODE_READONLY, nullptr, nullptr),
                                    hb_blob_destroy);
        const Owner<hb_face_t> tables(hb_face_create(blob.get(), 0), hb_face_destroy);
        shaper.reset(hb_font_create(tables.get()));
    }

    struct Shaped {
        std::span<const hb_glyph_info_t> glyphs;
        const hb_glyph_position_t* positions; ///< in the font's units
    };

    /// Valid until the next call. `in_reading_order` undoes the reversal of right-to-left text.
    Shaped shape(std::string_view text, bool in_reading_order = false) const {
        hb_buffer_clear_contents(buffer.get());
        hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
        hb_buffer_guess_segment_properties(buffer.get());
        hb_shape(shaper.get(), buffer.get(), nullptr, 0);
        if (in_reading_order && hb_buffer_get_direction(buffer.get()) == HB_DIRECTION_RTL) {
            hb_buffer_reverse(buffer.get());
        }
        unsigned count = 0;
        const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
        return {{glyphs, count}, hb_buffer_get_glyph_positions(buffer.get(), nullptr)};
    }

    /// Adds a paragraph's lines. A word that is wider than a line is broken where it must be.
    void wrap(std::string_view paragraph, float width_in_units) {
        std::size_t start = 0;
        const Shaped shaped = width_in_units > 0 ? shape(paragraph, true) : Shaped{};
        std::size_t chance = 0;
        float width = 0;
        float width_at_chance = 0;
        for (std::size_t index = 0; index < shaped.glyphs.size(); ++index) {
            const std::size_t at = shaped.glyphs[index].cluster;
            const auto advance = static_cast<float>(shaped.positions[index].x_advance);
            if (at > start && may_break_before(paragraph, at)) {
                chance = at;
                width_at_chance = width;
            }
            if (at > start && paragraph[at] != ' ' && width + advance > width_in_units) {
                const std::size_t end = chance > start ? chance : at;
                const std::string_view line = paragraph.substr(start, end - start);
                lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
                width = chance > start ? width - width_at_chance : 0;
                start = end;
            }
            width += advance;
        }
        lines.push_back(paragraph.substr(start));
    }

    /// Adds a line's glyphs, aligned about x = 0, and returns its width.
    float place(std::string_view line, float baseline, float scale, float alignment,
                TextLayout& layout) const {
        const std::size_t first = layout.glyphs.size();
        const Shaped shaped = shape(line);
        const float tab = 2 * scale * static_cast<float>(face->units_per_EM);
        float pen = 0;
        for (std::size_t index = 0; index < shaped.glyphs.size(); ++index) {
            const hb_glyph_position_t& position = shaped.positions[index];
            if (line[shaped.glyphs[index].cluster] == '\t') {
                pen = (std::floor(pen / tab) + 1) * tab;
                continue;
            }
            layout.glyphs.push_back(
                {shaped.glyphs[index].codepoint,
                 vec2(pen, baseline) + vec2(position.x_offset, -position.y_offset) * scale});
            pen += static_cast<float>(position.x_advance) * scale;
        }
        for (TextLayout::Glyph& glyph : std::span(layout.glyphs).subspan(first)) {
            glyph.position.x -= pen * alignment;
        }
        return pen;
    }

    Blob file;
    Owner<FT_LibraryRec_, FT_Error> library{nullptr, FT_Done_FreeType};
    Owner<FT_FaceRec, FT_Error> face{nullptr, FT_Done_Face};
    Owner<hb_font_t> shaper{nullptr, hb_font_destroy};
    Owner<hb_buffer_t> buffer{hb_buffer_create(), hb_buffer_destroy};
    std::vector<std::string_view> lines;
};

Font::Font()
    : impl_(std::make_unique<Impl>(Blob{{tessera_font_start, tessera_font_end}}, "the default font")) {}

Font::Font(const std::filesystem::path& path)
    : impl_(std::make_unique<Impl>(map_blob(path), path.string())) {}

Font::~Font() = default;

void Font::lay_out(std::string_view text, const TextFormat& format, TextLayout& layout) const {
    if (!(format.size > 0) || !std::isfinite(format.size)) {
        throw Error(fmt::format("text needs a size above 0, not {}", format.size));
    }
    const FT_FaceRec& face = *impl_->face;
    const float scale = format.size / static_cast<float>(face.units_per_EM);
    impl_->lines.clear();
    for (text = without_bom(text); !text.empty();) {
        const std::string_view paragraph = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(paragraph.size() + 1, text.size()));
        impl_->wrap(paragraph.substr(0, paragraph.find_last_not_of('\r') + 1), format.wrap_width / scale);
    }

    layout.glyphs.clear();
    layout.size = {std::max(format.wrap_width, 0.0F), 0};
    layout.line_count = static_cast<std::uint32_t>(impl_->lines.size());
    const float alignment = static_cast<float>(format.alignment) / 2;
    for (const std::string_view line : impl_->lines) {
        const float baseline = layout.size.y + static_cast<float>(face.ascender) * scale;
        layout.size.x = std::max(layout.size.x, impl_->place(line, baseline, scale, alignment, layout));
        layout.size.y += static_cast<float>(face.height) * scale * format.line_spacing;
    }
    for (TextLayout::Glyph& glyph : layout.glyphs) {
        glyph.position.x += layout.size.x * alignment;
    }
}

GlyphPicture Font::draw(std::uint32_t glyph, float size, float shift) const {
    constexpr float steps = 64; // of a pixel, in FreeType's lengths
    FT_Face face = impl_->face.get();
    if (FT_Set_Char_Size(face, 0, std::lround(size * steps), 0, 0) != 0 ||
        FT_Load_Glyph(face, glyph, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0) {
        return {};
    }
    // A damaged outline can span any number of ems.
    const FT_Glyph_Metrics& metrics = face->glyph->metrics;
    if (constexpr float most_ems = 16;
        static_cast<float>(std::max(metrics.width, metrics.height)) > most_ems * (size + 1) * steps) {
        return {};
    }
    FT_Outline_Translate(&face->glyph->outline, std::lround(shift * steps), 0);
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    if (FT_Render_Glyph(face->glyph, FT_RENDER_MODE_NORMAL) != 0 || bitmap.width == 0 || bitmap.rows == 0) {
        return {};
    }
    GlyphPicture picture{Image::blank({bitmap.width, bitmap.rows}),
                         {face->glyph->bitmap_left, -face->glyph->bitmap_top}};
    for (unsigned y = 0; y < bitmap.rows; ++y) {
        for (unsigned x = 0; x < bitmap.width; ++x) {
            picture.image.set({x, y},
                              {1, 1, 1, static_cast<float>(bitmap.buffer[y * bitmap.pitch + x]) / 255});
        }
    }
    return picture;
}

} // namespace tessera
