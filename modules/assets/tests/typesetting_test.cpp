#include "support/support.hpp"
#include "tessera/assets/font.hpp"

namespace tessera::test {
namespace {

class Typesetting : public testing::Test {
protected:
    [[nodiscard]] TextLayout set(std::string_view text, const TextFormat& format = {}) const {
        TextLayout layout;
        font.lay_out(text, format, layout);
        return layout;
    }

    Font font;
};

TEST_F(Typesetting, KernsComposesAndRunsRightToLeft) {
    EXPECT_LT(set("AV").size.x, set("A").size.x + set("V").size.x);
    EXPECT_EQ(set("e\u0301").glyphs.at(0).index, set("\u00E9").glyphs.at(0).index);
    EXPECT_EQ(set("\u05D0\u05D1").glyphs.at(1).index, set("\u05D0").glyphs.at(0).index);
    EXPECT_EQ(set("a\xFF").glyphs.at(1).index, set("\uFFFD").glyphs.at(0).index);
    EXPECT_EQ(set("\xEF\xBB\xBFx\r\ny").size, set("x\ny").size);
}

TEST_F(Typesetting, WrapsAtSpacesAndAligns) {
    const float width = set("one two").size.x + 1;
    const TextLayout left = set("one two one", {.wrap_width = width});
    EXPECT_EQ(left.line_count, 2);
    EXPECT_EQ(left.glyphs.at(7).position.x, 0);
    const float room = width - set("one").size.x;
    EXPECT_NEAR(set("one two one", {16, width, Alignment::right}).glyphs.at(7).position.x, room, 0.01F);
    EXPECT_NEAR(set("one two one", {16, width, Alignment::center}).glyphs.at(7).position.x, room / 2, 0.01F);
    EXPECT_EQ(set("mmmmm", {.wrap_width = set("mm").size.x + 1}).line_count, 3);
}

TEST_F(Typesetting, RefusesWhatIsNoFont) {
    const TemporaryFolder folder;
    EXPECT_THAT([&] { const Font bad(folder.write("a.ttf", "text")); },
                throws_error("a.ttf", "not a TrueType"));
}

} // namespace
} // namespace tessera::test
