#pragma once

#include "gltf/document.hpp"

namespace tessera::gltf {

/// A few bytes of JSON can repeat an accessor or a mesh any number of times. This adds up what the file
/// declares, before anything is unpacked, and throws if that is past a limit.
void check_limits(const Document& document);

} // namespace tessera::gltf
