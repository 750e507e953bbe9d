#pragma once

#include "render_options.hpp"

#include "tessera/scene/scene.hpp"

/// Setting a scene up as the options ask, which `render` and `view` do alike.
namespace tessera::cli {

/// Starts from a view that frames the subject, and changes what the options name.
[[nodiscard]] Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds);
/// The same for a placed model, whose own cameras they may name.
[[nodiscard]] Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds, Scene& scene,
                                         Entity root);

/// The views of the turntable that starts with `first`, or that alone.
[[nodiscard]] std::vector<Viewpoint> orbit(const Viewpoint& first, const RenderOptions& options,
                                           const Bounds& bounds);

/// Gives a placed model its variant and pose, and returns the box to frame.
[[nodiscard]] Bounds pose_model(Scene& scene, Entity root, const RenderOptions& options);

/// Poses it, and returns where to see it from.
[[nodiscard]] inline Viewpoint stage_model(Scene& scene, Entity root, const RenderOptions& options) {
    return choose_viewpoint(options, pose_model(scene, root, options), scene, root);
}

} // namespace tessera::cli
