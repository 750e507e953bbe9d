#pragma once

#include "commands.hpp"

#include "tessera/scene/scene.hpp"

/// Setting a scene up as the options ask, which `render` and `view` do alike.
namespace tessera::cli {

/// Starts from a view that frames the subject, and changes what the options name.
[[nodiscard]] Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds);

/// Gives a placed model its variant and pose, and returns where to see it from.
[[nodiscard]] Viewpoint stage_model(Scene& scene, Entity root, const RenderOptions& options);

} // namespace tessera::cli
