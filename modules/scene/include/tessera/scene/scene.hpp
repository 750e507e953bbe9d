#pragma once

#include "tessera/render/renderer.hpp"
#include "tessera/scene/model_instance.hpp"

#include <entt/entity/registry.hpp>

#include <map>

namespace tessera {

using EntityRegistry = entt::basic_registry<Entity>;

struct ScenePick {
    Entity entity = entt::null;
    dvec3 position{0};
};

/// Entities, and the means to draw them. It must not outlive its renderer.
class Scene {
public:
    explicit Scene(Renderer& renderer);
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// For the engine's components and the program's own.
    [[nodiscard]] EntityRegistry& registry();

    /// A new entity with a Transform and any other components.
    template <typename... Components>
    Entity create(const Pose& pose = {}, Components... components) {
        const Entity entity = registry().create();
        registry().emplace<Transform>(entity, pose);
        (attach(entity, std::move(components)), ...);
        return entity;
    }
    /// Creates an entity for each of the model's nodes, under the one that it returns, which has a
    /// ModelInstance. It shows one of the file's scenes: by default, the one that the file names.
    Entity add(const Ref<Model>& model, const Pose& pose = {}, const std::optional<Choice>& scene = {});
    [[nodiscard]] ModelInstance& model_instance(Entity root);
    /// Moves all animations on. draw() and submit() do that by their time step.
    void advance(float seconds);
    /// Destroys its descendants too. The registry's own destroy() makes the children roots instead.
    void destroy(Entity entity);

    [[nodiscard]] Transform& transform(Entity entity);
    /// Null if the entity has none, or is gone.
    [[nodiscard]] Transform* find_transform(Entity entity);
    /// Keeps the child's pose, which is now relative to the parent. Throws if that would make a cycle.
    void set_parent(Entity child, Entity parent);
    /// The entity and all its descendants, with parents before their children.
    [[nodiscard]] std::vector<Entity> subtree(Entity root) const;
    [[nodiscard]] dmat4 world_matrix(Entity entity) const;
    /// Where an entity with a Camera is, and how it projects.
    [[nodiscard]] Viewpoint viewpoint(Entity camera) const;
    /// Of everything that is drawn.
    [[nodiscard]] Bounds bounds();

    /// Waits until every Streamer has loaded all that is in range of the cameras.
    void finish_streaming();
    /// What the cameras see in a picture of `size`, valid until the scene changes. With no camera, the whole
    /// scene is framed. With no environment and no light but its models' own, it gets the studio's.
    [[nodiscard]] Frame frame(uvec2 size);
    /// The same for a Compositor to draw: it also submits the cameras that draw into textures.
    [[nodiscard]] Frame prepare(uvec2 size, float time_step = 0);

    /// These draw the cameras that have textures, then do as Renderer's do.
    [[nodiscard]] Image render(const TargetDesc& desc = {});
    [[nodiscard]] std::vector<Capture> capture(std::span<const Viewpoint> viewpoints, const CaptureDesc& desc,
                                               const Background& background = {});
    void draw(Target& target, float time_step = 0);
    void submit(Target& target, float time_step = 0);
    /// Here `time_step` is only for materials: animations stay where they are.
    Refinement refine(Target& target, float time_step = 0, const RefineOptions& options = {});
    [[nodiscard]] std::optional<ScenePick> pick(uvec2 size, uvec2 pixel);

    /// What the id image and Renderer::pick() report for an entity.
    [[nodiscard]] static std::uint32_t id_of(Entity entity) {
        return static_cast<std::uint32_t>(entt::to_entity(entity) + 1);
    }
    /// What a Capture reports for it.
    [[nodiscard]] static std::uint32_t object_id_of(Entity entity, const MeshRenderer& renderer) {
        return id_of(renderer.part_of == entt::null ? entity : renderer.part_of);
    }
    /// The Name behind each id that a Capture can report; empty for an entity with none.
    [[nodiscard]] std::map<std::uint32_t, std::string> id_names() const;

    Lighting lighting; ///< the Light components come on top of these
    RenderSettings settings;

private:
    template <typename Component>
    void attach(Entity entity, [[maybe_unused]] Component component) {
        if constexpr (std::is_empty_v<Component>) {
            registry().emplace<Component>(entity); // EnTT takes no value for a tag
        } else {
            registry().emplace<Component>(entity, std::move(component));
        }
    }

    /// Like frame(), but with what the Streamers have so far.
    [[nodiscard]] Frame assemble(uvec2 size);

    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
