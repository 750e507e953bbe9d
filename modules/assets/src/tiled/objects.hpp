#pragma once

#include "tiled/document.hpp"

namespace tessera::tiled {

/// Tiled 1.9 called it "class".
[[nodiscard]] std::string type_of(Element element, const std::string& fallback = {});

/// Changes only what the element states, so that the rest can come from a template.
void read_object_into(Element element, MapObject& object);

/// About the memory that it takes.
[[nodiscard]] std::size_t bytes_of(const MapObject& object);

} // namespace tessera::tiled
