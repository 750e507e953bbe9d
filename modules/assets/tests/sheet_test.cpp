#include "support/support.hpp"
#include "tessera/assets/sheet.hpp"

namespace tessera::test {
namespace {

TEST(Sheet, EveryFormatGivesTheSameFrame) {
    const TemporaryFolder folder;
    save_image(Image::blank({16, 16}), folder.path() / "a.png");
    const auto plist = [](const std::string& keys) {
        return "<plist><dict><key>frames</key><dict><key>f</key><dict>" + keys +
               "</dict></dict></dict></plist>";
    };
    const auto key = [](const std::string& name, const std::string& value) {
        return "<key>" + name + "</key><string>" + value + "</string>";
    };
    const std::string fields = R"("frame": {"x": 1, "y": 2, "w": 4, "h": 6}, "rotated": true,
        "spriteSourceSize": {"x": 4, "y": 5}, "sourceSize": {"w": 10, "h": 12})";
    for (const std::string& text :
         {R"({"frames": {"f": {)" + fields + "}}}", R"({"frames": [{"filename": "f", )" + fields + "}]}",
          plist(key("frame", "{{1,2},{4,6}}") + key("offset", "{1,-2}") + key("sourceSize", "{10,12}") +
                "<key>rotated</key><true/>"),
          plist(key("textureRect", "{{1, 2}, {4, 6}}") + key("spriteOffset", "{1.0,-2}") +
                key("spriteSourceSize", "{10,12}") + "<key>textureRotated</key><true/>")}) {
        const SheetData::Frame frame = load_sheet(folder.write("a.sheet", text)).frames.at(0);
        EXPECT_EQ(
            std::tie(frame.name, frame.corner, frame.size, frame.rotated, frame.offset, frame.original_size),
            std::tuple("f", uvec2(1, 2), uvec2(4, 6), true, vec2(4, 5), vec2(10, 12)))
            << text;
    }
    const std::string oldest = plist(key("width", "4") + key("height", "6") + key("offsetY", "-2") +
                                     key("originalWidth", "10") + key("originalHeight", "12"));
    EXPECT_EQ(load_sheet(folder.write("a.plist", oldest)).frames.at(0).offset, vec2(3, 5));
    EXPECT_THAT(
        [&] { std::ignore = load_sheet(folder.write("a.plist", plist(key("frame", "{{9,9},{9,9}}")))); },
        throws_error("a.plist", "'f'", "outside"));
    EXPECT_THAT([&] { std::ignore = load_sheet(folder.write("b.json", "{}")); },
                throws_error("b.json", "no frames"));
}

} // namespace
} // namespace tessera::test
