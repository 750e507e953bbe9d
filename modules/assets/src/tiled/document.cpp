#include "tiled/document.hpp"

#include "json.hpp"
#include "tessera/core/file.hpp"

#include <fmt/ranges.h>

#include <charconv>

namespace tessera::tiled {
namespace {

constexpr int largest = 1 << 28;

void convert(const Json& object, Element element);

void set(Element element, std::string_view name, std::string_view value) {
    element.append_attribute(name).set_value(value);
}

Element child_named(Element parent, const char* name) {
    return parent.child(name) ? parent.child(name) : parent.prepend_child(name);
}

/// A class's members carry no types in JSON, so theirs come from the syntax.
void convert_value(const Json& value, Element property) {
    if (!value.is_object()) {
        if (!property.attribute("type")) {
            set(property, "type", value.is_string() ? "string" : (value.is_boolean() ? "bool" : "float"));
        }
        set(property, "value", value.scalar().value_or(""));
        return;
    }
    for (const Json& member : value.members()) {
        Element inner = child_named(property, "properties").append_child("property");
        set(inner, "name", member.key());
        convert_value(member, inner);
    }
}

void convert_properties(const Json& list, Element owner) {
    if (list.is_object()) { // before Tiled 1.2
        convert_value(list, owner.append_child("old"));
        owner.append_move(owner.child("old").child("properties"));
        return;
    }
    for (const Json& item : list.items()) {
        Element property = child_named(owner, "properties").append_child("property");
        set(property, "name", item["name"].string());
        set(property, "type", item["type"].string("string"));
        convert_value(item["value"], property);
    }
}

std::string cells_as_text(const Json& data) {
    if (data.is_string()) {
        return std::string(data.string());
    }
    std::string cells;
    for (std::size_t index = 0; index < data.size(); ++index) {
        fmt::format_to(std::back_inserter(cells), "{},", data.at(index).whole());
    }
    return cells;
}

void convert_cells(const Json& layer, Element element) {
    Element data = element.append_child("data");
    set(data, "encoding", layer["encoding"].string("csv"));
    set(data, "compression", layer["compression"].string(""));
    if (layer["data"]) {
        data.text().set(cells_as_text(layer["data"]));
    }
    for (const Json& chunk : layer["chunks"].items()) {
        Element part = data.append_child("chunk");
        convert(chunk, part);
        part.text().set(cells_as_text(chunk["data"]));
    }
}

void convert_list(const Json& list, Element parent, const char* name) {
    for (const Json& item : list.is_object() ? list.members() : list.items()) {
        Element element = parent.append_child(name);
        if (list.is_object()) { // before Tiled 1.2, tiles were keyed by id
            set(element, "id", item.key());
        }
        convert(item, element);
    }
}

void convert_member(const Json& member, Element element) {
    const std::string_view key = member.key();
    if (key == "layers") {
        for (const Json& layer : member.items()) {
            const std::string_view type = layer["type"].string();
            const Element child = element.append_child(type == "tilelayer" ? "layer" : type);
            convert(layer, child);
            convert_cells(layer, child);
        }
    } else if (key == "tilesets" || key == "tiles" || key == "objects") {
        convert_list(member, element, std::string(key.substr(0, key.size() - 1)).c_str());
    } else if (key == "animation") {
        convert_list(member, element.append_child(key), "frame");
    } else if (key == "properties") {
        convert_properties(member, element);
    } else if (key == "polygon" || key == "polyline") {
        std::string points;
        for (const Json& point : member.items()) {
            points += fmt::format("{},{} ", point["x"].number(), point["y"].number());
        }
        set(element.append_child(key), "points", points);
    } else if (key == "ellipse" || key == "point" || key == "capsule") {
        if (member.boolean(false)) {
            element.append_child(key);
        }
    } else if (key == "image" || key == "transparentcolor") {
        set(child_named(element, "image"), key == "image" ? "source" : "trans", member.string());
    } else if (key == "text" && member.is_object()) {
        element.append_child(key).text().set(member["text"].string(""));
    } else if (member.is_object()) {
        convert(member, element.append_child(key));
    } else if (const auto value = member.scalar(); value && key != "data") {
        set(element, key, *value);
    }
}

void convert(const Json& object, Element element) {
    for (const Json& member : object.members()) {
        convert_member(member, element);
    }
}

[[noreturn]] void refuse(Element element, const char* name, std::string_view rule) {
    throw Error(fmt::format("{}: {} is '{}', but must be {}", element.name(), name,
                            excerpt(text(element, name)), rule));
}

} // namespace

Element load_document(pugi::xml_document& document, const std::filesystem::path& path, const char* kind) {
    const MappedFile file(path);
    if (const std::string_view contents = as_text(file.bytes()); is_xml(contents)) {
        parse_xml(document, contents);
    } else {
        const JsonDocument json(contents, path.string());
        convert(json.root(), document.append_child(json.root()["type"].string(kind)));
    }
    if (!document.child(kind)) {
        throw Error(fmt::format("this is not a Tiled {}", kind));
    }
    return document.child(kind);
}

double number(Element element, const char* name, double fallback, double low, double high) {
    if (!element.attribute(name)) {
        return fallback;
    }
    const std::string_view digits = trim(element.attribute(name).value());
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end() || !(value >= low && value <= high)) {
        refuse(element, name, fmt::format("a number from {} to {}", low, high));
    }
    return value;
}

float real(Element element, const char* name, float fallback) {
    return static_cast<float>(number(element, name, fallback, -largest, largest));
}

int whole(Element element, const char* name, int fallback, int low) {
    return static_cast<int>(number(element, name, fallback, std::max(low, -largest), largest));
}

std::optional<vec4> color(Element element, const char* name) {
    std::string_view digits = element.attribute(name).value();
    if (digits.empty()) {
        return std::nullopt;
    }
    digits.remove_prefix(digits.starts_with('#') ? 1 : 0);
    std::uint32_t argb = 0;
    if (std::from_chars(digits.begin(), digits.end(), argb, 16).ptr != digits.end() ||
        (digits.size() != 6 && digits.size() != 8)) {
        refuse(element, name, "#RRGGBB or #AARRGGBB");
    }
    return vec4(glm::uvec4(argb >> 16U, argb >> 8U, argb, digits.size() == 6 ? 255 : argb >> 24U) & 255U) /
           255.0F;
}

std::size_t choice(Element element, const char* name, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, element.attribute(name).value());
    if (found == names.end() && element.attribute(name)) {
        refuse(element, name, fmt::format("one of {}", fmt::join(names, ", ")));
    }
    return found == names.end() ? 0 : found - names.begin();
}

void read_properties(Element owner, Properties& properties, const std::string& prefix) {
    constexpr double widest = std::numeric_limits<double>::max();
    constexpr double widest_whole = 0x1p53;
    if (constexpr std::size_t longest_name = 1024; prefix.size() > longest_name) {
        throw Error("properties are nested too deeply");
    }
    for (const Element property : owner.child("properties").children("property")) {
        const std::string name = prefix + text(property, "name");
        const std::string type = text(property, "type");
        if (property.child("properties") || type == "class") {
            read_properties(property, properties, name + ".");
        } else if (type == "bool") {
            properties[name] = property.attribute("value").as_bool();
        } else if (type == "int" || type == "object") {
            properties[name] =
                static_cast<std::int64_t>(number(property, "value", 0, -widest_whole, widest_whole));
        } else if (type == "float") {
            properties[name] = number(property, "value", 0, -widest, widest);
        } else {
            properties[name] = text(property, "value", property.child_value());
        }
    }
}

} // namespace tessera::tiled
