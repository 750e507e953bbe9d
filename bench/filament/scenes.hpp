#pragma once

#include "options.hpp"

namespace filament {
class Engine;
class Scene;
} // namespace filament

namespace peer {

/// Adds the lights and the model or spheres. All that it creates lives until the process ends.
void populate(filament::Engine& engine, filament::Scene& scene, const Options& options);

} // namespace peer
