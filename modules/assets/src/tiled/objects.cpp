#include "tiled/objects.hpp"

#include <charconv>

namespace tessera::tiled {
namespace {

std::vector<vec2> read_points(std::string_view list) {
    std::vector<vec2> points;
    for (std::string_view word = take_word(list); !word.empty(); word = take_word(list)) {
        vec2& point = points.emplace_back();
        const char* comma = std::from_chars(word.begin(), word.end(), point.x).ptr;
        if (comma == word.end() || std::from_chars(comma + 1, word.end(), point.y).ec != std::errc() ||
            !std::isfinite(point.x + point.y)) {
            throw Error(fmt::format("'{}' is not a point", excerpt(word)));
        }
    }
    return points;
}

} // namespace

std::string type_of(Element element, const std::string& fallback) {
    return text(element, "type", text(element, "class", fallback.c_str()).c_str());
}

void read_object_into(Element element, MapObject& object) {
    object.id = whole(element, "id");
    object.name = text(element, "name", object.name.c_str());
    object.type = type_of(element, object.type);
    object.position = pair(element, "x", "y");
    object.size = pair(element, "width", "height", object.size);
    object.rotation = real(element, "rotation", object.rotation);
    object.opacity = real(element, "opacity", object.opacity);
    object.visible = element.attribute("visible").as_bool(object.visible);
    object.gid = static_cast<Gid>(number(element, "gid", object.gid, 0, std::numeric_limits<Gid>::max()));
    constexpr std::array shapes{"rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"};
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (const Element shape = element.child(shapes[index])) {
            object.shape = static_cast<MapObject::Shape>(index);
            object.points = read_points(shape.attribute("points").value());
            object.text = shape.child_value();
        }
    }
    object.shape = object.gid != 0 ? MapObject::Shape::tile : object.shape;
    read_properties(element, object.properties);
}

std::size_t bytes_of(const MapObject& object) {
    std::size_t bytes = sizeof object + object.name.size() + object.type.size() + object.text.size() +
                        object.points.size() * sizeof(vec2);
    for (const auto& [name, value] : object.properties) {
        const auto* words = std::get_if<std::string>(&value);
        bytes += sizeof(Properties::value_type) + 4 * sizeof(void*) + name.size() +
                 (words != nullptr ? words->size() : 0);
    }
    return bytes;
}

} // namespace tessera::tiled
