#pragma once

#include "tessera/render/frame.hpp"
#include "tessera/scene/transform.hpp"

/// The components that a Scene draws, besides Transform and Light. A Light shines along its entity's -Z.
namespace tessera {

struct Name {
    std::string value;
};

/// Marks a light that came with a model.
struct ModelLight {
    /// Multiplies its intensity, unless the exposure is -4 or lower and so is meant for true lux. Blender
    /// writes 683 lux for each watt that it shows as 1, and that would turn the whole picture white.
    float scale = 1;
};

/// Change it with the registry's patch() or replace(), which is how the scene hears of it.
struct MeshRenderer {
    Ref<Geometry> geometry;         ///< none draws nothing
    Ref<MaterialInstance> material; ///< none: the geometry's own
    bool casts_shadows = true;
    bool visible = true;
    Entity part_of = entt::null; ///< if set, a Capture gives it that entity's id
};

/// Keeps content loaded around the cameras. The scene calls it before each frame, with their positions. All
/// must be there for stills and for Scene::draw(), while submitted frames go on with what has arrived.
struct Streamer {
    std::function<void(std::span<const dvec3> eyes, bool must_be_complete)> update;
};

/// Looks along its entity's -Z.
struct Camera {
    Projection projection;
    Viewport viewport;
    Background background;
    Ref<Texture> texture; ///< if set, the camera draws into this, before those that draw the picture
    int order = 0;        ///< higher ones are drawn later
    bool active = true;
    std::function<void(ViewImages&)> add_passes;
};

} // namespace tessera
