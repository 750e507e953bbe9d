#pragma once

#include "queue/recording.hpp"
#include "views/view.hpp"

#include <deque>
#include <map>

namespace tessera::render {

/// How 3D commands are projected: through the frame's first view.
struct Lens {
    Lens() = default;
    Lens(const Frame& scene, uvec2 target_size);

    [[nodiscard]] float distance_to(const vec3& point) const { return glm::dot(forward, vec4(point, 1)); }

    mat4 to_clip{1};
    vec4 forward{0};
    vec4 depth_terms{0};
    PixelRect rect;
};

/// A finished 3D picture.
struct Picture {
    gpu::Image color;
    gpu::Image distances; ///< of the first view; none if nothing is tested against them
};

/// Has the renderer draw Mesh commands: those that can as one-frame instances of the scene, and the others,
/// which are clipped, out of the 3D parts or have their own depth state, as pictures of their own.
class Layers {
public:
    explicit Layers(Renderer& renderer) : renderer_(renderer) {}

    void begin(bool wait);
    /// Adds to the next picture.
    void add(const MeshCommand& mesh);
    /// Adds a mesh that will be drawn apart to what casts shadows. Call it before draw_scene().
    void add_caster(const MeshCommand& mesh);
    /// `bare` leaves out the first view's background colour, for what lies behind to show.
    [[nodiscard]] Picture draw_scene(Target& target, const Frame& scene, bool bare, bool with_distances);
    /// Draws the meshes with the scene's views, lights and settings. After draw_scene(), they are in its
    /// shadows.
    [[nodiscard]] Picture draw_apart(uvec2 size, const Frame& scene, bool with_distances);
    /// Releases what the frame did not use.
    void end();

private:
    struct Twin {
        Ref<MaterialInstance> material;
        bool in_use = false;
    };

    [[nodiscard]] const MaterialInstance* with_culling(const MaterialInstance& material, bool cull);
    [[nodiscard]] Draw draw_of(const MeshCommand& mesh);
    [[nodiscard]] Picture draw(Target& target, bool with_distances);

    Renderer& renderer_;
    bool wait_ = true;
    Frame frame_;
    std::vector<Draw> draws_;
    std::vector<Draw> casters_; ///< meshes that are drawn apart, and after draw_scene() all that it drew
    bool shares_shadows_ = false;
    std::deque<Target> targets_;
    std::deque<gpu::Image> distances_;
    std::size_t targets_used_ = 0;
    std::size_t distances_used_ = 0;
    std::map<const MaterialInstance*, Twin> twins_; ///< of materials, with the other cull state
};

} // namespace tessera::render
