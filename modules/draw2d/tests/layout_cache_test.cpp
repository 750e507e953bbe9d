#include "layout_cache.hpp"

#include "tessera/core/error.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace tessera::test {
namespace {

class Layouts : public testing::Test {
protected:
    [[nodiscard]] bool is_right(std::string_view text, const TextFormat& format = {}) {
        TextLayout fresh;
        font->lay_out(text, format, fresh);
        const TextLayout& kept = cache.find(font, text, format);
        return kept.size == fresh.size &&
               std::ranges::equal(kept.glyphs, fresh.glyphs, [](const auto& a, const auto& b) {
                   return a.index == b.index && a.position == b.position;
               });
    }

    std::shared_ptr<Font> font = std::make_shared<Font>();
    LayoutCache cache;
};

TEST_F(Layouts, EqualFreshOnesAsTextsAndFormatsComeAndGo) {
    for (int frame = 0; frame < 40; ++frame) {
        cache.begin_frame();
        EXPECT_TRUE(is_right("Score " + std::to_string(frame * frame % 23)));
        for (const TextFormat& format : {TextFormat{},
                                         {.size = 9},
                                         {.wrap_width = 50},
                                         {.line_spacing = 2},
                                         {.wrap_width = 50, .alignment = Alignment::right}}) {
            EXPECT_TRUE(is_right("Some words\nin lines", format));
        }
        EXPECT_THROW(std::ignore = cache.find(font, "a", {.size = 0}), Error);
    }
}

TEST_F(Layouts, AreKeptWhileInUseAndThenLetGoOfTheirFont) {
    const TextLayout* first = &cache.find(font, "kept", {});
    for (std::uint64_t frame = 0; frame < 3 * LayoutCache::frames_kept; ++frame) {
        cache.begin_frame();
        std::ignore = cache.find(font, std::to_string(frame), {});
        EXPECT_EQ(&cache.find(font, "kept", {}), first);
    }
    EXPECT_NE(&cache.find(std::make_shared<Font>(), "kept", {}), first);
    for (std::uint64_t frame = 0; frame <= LayoutCache::frames_kept; ++frame) {
        cache.begin_frame();
    }
    EXPECT_EQ(font.use_count(), 1);
}

TEST_F(Layouts, StayWithinTheirBudgetAndMakeRoomAgain) {
    for (int index = 0; cache.bytes() <= LayoutCache::most_bytes; ++index) {
        // Carriage returns at the end of a line take room, but no time to shape.
        std::ignore = cache.find(font, std::to_string(index) + std::string(100'000, '\r'), {});
    }
    const std::size_t full = cache.bytes();
    EXPECT_TRUE(is_right("One too many"));
    EXPECT_EQ(cache.bytes(), full);
    for (std::uint64_t frame = 0; frame <= LayoutCache::frames_kept; ++frame) {
        cache.begin_frame();
    }
    EXPECT_LE(cache.bytes(), LayoutCache::most_bytes / 2);
}

} // namespace
} // namespace tessera::test
