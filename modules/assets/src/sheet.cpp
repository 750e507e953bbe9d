#include "tessera/assets/sheet.hpp"

#include "json.hpp"
#include "model/references.hpp"
#include "xml.hpp"

#include <charconv>

namespace tessera {
namespace {

using Element = pugi::xml_node;

uvec2 to_texels(vec2 value) {
    return glm::clamp(value, 0.0F, 2.0F * max_image_side); // anything too large stays too large
}

/// Returns the image's name.
std::string read_json(const Json& root, SheetData& sheet) {
    const auto pair = [](const Json& object, const char* x, const char* y, vec2 fallback) {
        return object ? vec2(object[x].number(), object[y].number()) : fallback;
    };
    const Json frames = root["frames"];
    for (const Json& item : frames.is_object() ? frames.members() : frames.items()) {
        const vec2 size(item["frame"]["w"].number(), item["frame"]["h"].number());
        sheet.frames.push_back(
            {.name = std::string(frames.is_object() ? item.key() : item["filename"].string()),
             .corner = to_texels(pair(item["frame"], "x", "y", vec2(0))),
             .size = to_texels(size),
             .rotated = item["rotated"].boolean(false),
             .offset = pair(item["spriteSourceSize"], "x", "y", vec2(0)),
             .original_size = pair(item["sourceSize"], "w", "h", size),
             .pivot = pair(item["pivot"], "x", "y", vec2(0.5F))});
    }
    return std::string(root["meta"]["image"].string(""));
}

/// The value of whichever key the dictionary has.
Element value_of(Element dictionary, std::string_view key, std::string_view other_key = {}) {
    for (const Element entry : dictionary.children("key")) {
        if (entry.child_value() == key || entry.child_value() == other_key) {
            return entry.next_sibling();
        }
    }
    return {};
}

bool is_true(Element value) {
    return value.name() == std::string_view("true");
}

/// The first numbers in text such as "{{1,2},{3,4}}".
vec4 numbers_in(Element value) {
    vec4 numbers(0);
    std::string_view text = value.child_value();
    for (int index = 0; index < 4; ++index) {
        text.remove_prefix(std::min(text.find_first_of("-.0123456789"), text.size()));
        text = {std::from_chars(text.begin(), text.end(), numbers[index]).ptr, text.end()};
        if (!std::isfinite(numbers[index])) {
            throw Error(fmt::format("'{}' is not finite", excerpt(value.child_value())));
        }
    }
    return numbers;
}

SheetData::Frame read_plist_frame(std::string name, Element entry) {
    const auto scalar = [&](std::string_view key) { return numbers_in(value_of(entry, key)).x; };
    vec4 rect = numbers_in(value_of(entry, "frame", "textureRect"));
    vec2 shift = numbers_in(value_of(entry, "offset", "spriteOffset"));
    vec2 original = numbers_in(value_of(entry, "sourceSize", "spriteSourceSize"));
    if (value_of(entry, "width")) { // format 0
        rect = {scalar("x"), scalar("y"), scalar("width"), scalar("height")};
        shift = {scalar("offsetX"), scalar("offsetY")};
        original = glm::abs(vec2(scalar("originalWidth"), scalar("originalHeight")));
    }
    const vec2 size(rect.z, rect.w);
    original = original == vec2(0) ? size : original;
    const vec2 anchor = value_of(entry, "anchor") ? vec2(numbers_in(value_of(entry, "anchor"))) : vec2(0.5F);
    // Cocos has +Y up, and measures the shift between centres.
    return {std::move(name),
            to_texels(rect),
            to_texels(size),
            is_true(value_of(entry, "rotated", "textureRotated")),
            (original - size) / 2.0F + vec2(shift.x, -shift.y),
            original,
            {anchor.x, 1 - anchor.y}};
}

std::string read_plist(Element root, SheetData& sheet) {
    for (const Element key : value_of(root, "frames").children("key")) {
        sheet.frames.push_back(read_plist_frame(key.child_value(), key.next_sibling()));
    }
    const Element metadata = value_of(root, "metadata");
    sheet.premultiplied = is_true(value_of(metadata, "premultiplyAlpha"));
    return value_of(metadata, "textureFileName", "realTextureFileName").child_value();
}

SheetData read_sheet(const std::filesystem::path& path, const Finder& finder) {
    SheetData sheet;
    std::string image_name;
    const Blob file = map_blob(path);
    if (const std::string_view text = as_text(file.bytes); is_xml(text)) {
        pugi::xml_document document;
        parse_xml(document, text);
        image_name = read_plist(document.child("plist").child("dict"), sheet);
    } else {
        image_name = read_json(JsonDocument(text, path.string()).root(), sheet);
    }
    if (sheet.frames.empty()) {
        throw Error("this is not a sprite sheet: it lists no frames");
    }
    image_name = image_name.empty() ? path.stem().string() + ".png" : image_name;
    sheet.image = load_image(finder.require(path.parent_path(), image_name));
    for (const SheetData::Frame& frame : sheet.frames) {
        const uvec2 end = frame.corner + (frame.rotated ? uvec2(frame.size.y, frame.size.x) : frame.size);
        if (end.x > sheet.image.size.x || end.y > sheet.image.size.y) {
            throw Error(fmt::format("frame '{}' reaches outside the image", excerpt(frame.name)));
        }
    }
    return sheet;
}

} // namespace

SheetData load_sheet(const std::filesystem::path& path, const std::filesystem::path& asset_root) {
    return in_file(path, [&] { return read_sheet(path, Finder(path, asset_root)); });
}

} // namespace tessera
