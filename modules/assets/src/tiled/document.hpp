#pragma once

#include "tessera/assets/tile_map.hpp"
#include "xml.hpp"

/// Tiled's files as trees in the shape of TMX, whichever syntax they had, so that one reader serves both.
namespace tessera::tiled {

using Element = pugi::xml_node;

/// Returns the root, which must be named `kind`: map, tileset or template.
[[nodiscard]] Element load_document(pugi::xml_document& document, const std::filesystem::path& path,
                                    const char* kind);

/// These throw for an attribute that is there but malformed or out of range.
[[nodiscard]] double number(Element element, const char* name, double fallback, double low, double high);
[[nodiscard]] float real(Element element, const char* name, float fallback = 0);
[[nodiscard]] int whole(Element element, const char* name, int fallback = 0, int low = 0);
[[nodiscard]] std::optional<vec4> color(Element element, const char* name);
/// The position of the value among `names`. A missing attribute is the first.
[[nodiscard]] std::size_t choice(Element element, const char* name,
                                 std::initializer_list<std::string_view> names);

[[nodiscard]] inline std::string text(Element element, const char* name, const char* fallback = "") {
    return element.attribute(name).as_string(fallback);
}

[[nodiscard]] inline vec2 pair(Element element, const char* x, const char* y, vec2 fallback = vec2(0)) {
    return {real(element, x, fallback.x), real(element, y, fallback.y)};
}

/// Adds an element's properties, replacing those of the same names.
void read_properties(Element owner, Properties& properties, const std::string& prefix = {});

/// Throws if the layers under `root` declare too many cells, before any is decoded.
void check_cell_count(Element root);
/// Decodes a layer's data, whole or in chunks.
[[nodiscard]] Cells read_cells(Element layer);

} // namespace tessera::tiled
