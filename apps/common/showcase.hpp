#pragma once

#include "tessera/scene/scene.hpp"

namespace tessera::cli {

/// Adds a still life on a mosaic to the scene, and returns the box that a camera should frame.
Bounds build_showcase(Scene& scene, Resources& resources);

} // namespace tessera::cli
