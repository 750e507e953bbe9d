#include "tessera/scene/scene.hpp"

#include "hierarchy.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <map>

namespace tessera {

struct Scene::Impl {
    explicit Impl(Renderer& owner)
        : renderer(owner), instances(owner.resources()), hierarchy(registry, instances) {}

    template <typename Work>
    void for_each_model(const Work& work) {
        auto& models = registry.storage<ModelInstance>();
        parallel_ranges(models.size(), 16, [&](std::size_t begin, std::size_t end) {
            std::for_each(models.begin() + static_cast<std::ptrdiff_t>(begin),
                          models.begin() + static_cast<std::ptrdiff_t>(end), work);
        });
    }

    /// Brings the poses and the instances up to date with the entities.
    void update() {
        if (hierarchy.has_changes()) {
            for_each_model([](ModelInstance& instance) { instance.update_geometries(); });
            hierarchy.update();
        }
    }

    [[nodiscard]] Viewpoint viewpoint(Entity entity) const {
        const Pose pose = placement(entity);
        return {pose.position, pose.rotation, registry.get<Camera>(entity).projection};
    }

    /// The active cameras, in the order of their drawing.
    std::vector<Entity> cameras() {
        std::vector<Entity> found;
        for (const auto [entity, camera] : registry.view<Camera>().each()) {
            if (camera.active) {
                found.push_back(entity);
            }
        }
        std::ranges::sort(found, {}, [&](Entity entity) {
            return std::pair(registry.get<Camera>(entity).order, entt::to_entity(entity));
        });
        return found;
    }

    std::vector<dvec3> camera_positions() {
        std::vector<dvec3> positions;
        for (const Entity entity : cameras()) {
            positions.push_back(placement(entity).position);
        }
        return positions;
    }

    void stream(std::span<const dvec3> eyes, bool must_be_complete) {
        for (const auto [entity, streamer] : registry.view<Streamer>().each()) {
            streamer.update(eyes, must_be_complete);
        }
    }

    /// Where an entity is and which way it faces, without its scale.
    [[nodiscard]] Pose placement(Entity entity) const {
        if (!registry.all_of<Transform>(entity)) {
            return {};
        }
        const dmat4 matrix = hierarchy.world_matrix(entity);
        const dvec3 forward = glm::normalize(-dvec3(matrix[2]));
        const dvec3 up = glm::normalize(dvec3(matrix[1]));
        // Animations hide things by scaling them to nothing, which leaves no direction.
        return std::isfinite(glm::dot(forward, up)) ? Pose{matrix[3], look_along(forward, up)}
                                                    : Pose{matrix[3]};
    }

    /// The views of the cameras that draw into `texture`, or into the picture if that is empty.
    std::vector<View> views_of(const Ref<Texture>& texture) {
        std::vector<View> views;
        for (const Entity entity : cameras()) {
            if (const Camera& camera = registry.get<Camera>(entity); camera.texture == texture) {
                views.push_back({viewpoint(entity), camera.viewport, camera.background, camera.add_passes});
            }
        }
        return views;
    }

    /// Draws the cameras that have textures, and returns the frame for the others.
    Frame draw_textures(Frame frame, float time_step, void (Renderer::*draw)(Target&, const Frame&)) {
        frame.packet.time_step = time_step;
        std::map<Ref<Texture>, Target> drawn;
        for (const Entity entity : cameras()) {
            const Ref<Texture>& texture = registry.get<Camera>(entity).texture;
            if (texture && !drawn.contains(texture)) {
                texture_targets.try_emplace(texture, renderer.resources(), texture);
                Frame own = frame;
                own.views = views_of(texture);
                (renderer.*draw)(drawn.insert(texture_targets.extract(texture)).position->second, own);
            }
        }
        texture_targets = std::move(drawn);
        return frame;
    }

    Frame draw_still_textures(Frame frame) {
        texture_targets.clear(); // a still shares no history
        frame.settings.samples = frame.settings.samples.value_or(samples_in_a_still);
        return draw_textures(std::move(frame), 0, &Renderer::draw);
    }

    Renderer& renderer;
    InstanceSet instances;
    EntityRegistry registry;
    scene::Hierarchy hierarchy;
    std::map<Ref<Texture>, Target> texture_targets;
};

Scene::Scene(Renderer& renderer) : impl_(std::make_unique<Impl>(renderer)) {}

Scene::~Scene() = default;

EntityRegistry& Scene::registry() {
    return impl_->registry;
}

Entity Scene::add(const Ref<Model>& model, const Pose& pose, const std::optional<Choice>& scene) {
    if (!model) {
        throw Error("the model to add to the scene is empty");
    }
    const Entity root = create(pose);
    try {
        registry().emplace<ModelInstance>(
            root, ModelInstance(*this, impl_->renderer.resources(), root, model, scene));
    } catch (...) {
        destroy(root);
        throw;
    }
    return root;
}

ModelInstance& Scene::model_instance(Entity root) {
    ModelInstance* instance = registry().try_get<ModelInstance>(root);
    if (instance == nullptr) {
        throw Error("the entity is not one that Scene::add() returned, or was destroyed");
    }
    return *instance;
}

void Scene::advance(float seconds) {
    if (seconds != 0) {
        impl_->for_each_model([&](ModelInstance& instance) {
            instance.advance(seconds);
            instance.update_geometries(); // while its nodes are in this core's cache
        });
    }
}

void Scene::destroy(Entity entity) {
    for (std::vector<Entity> left = subtree(entity); !left.empty(); left.pop_back()) {
        registry().destroy(left.back());
    }
}

std::vector<Entity> Scene::subtree(Entity root) const {
    std::vector<Entity> entities{root};
    for (std::size_t next = 0; next < entities.size(); ++next) {
        std::ranges::copy(impl_->hierarchy.at(entities[next]).children(), std::back_inserter(entities));
    }
    return entities;
}

Transform& Scene::transform(Entity entity) {
    return impl_->hierarchy.at(entity);
}

Transform* Scene::find_transform(Entity entity) {
    return impl_->hierarchy.find(entity);
}

Viewpoint Scene::viewpoint(Entity camera) const {
    if (!impl_->registry.all_of<Camera>(camera)) {
        throw Error("the entity has no Camera");
    }
    return impl_->viewpoint(camera);
}

void Scene::set_parent(Entity child, Entity parent) {
    impl_->hierarchy.set_parent(child, parent);
}

dmat4 Scene::world_matrix(Entity entity) const {
    return impl_->hierarchy.world_matrix(entity);
}

Bounds Scene::bounds() {
    impl_->update();
    return impl_->instances.bounds();
}

void Scene::finish_streaming() {
    impl_->stream(impl_->camera_positions(), true);
}

Frame Scene::frame(uvec2 size) {
    finish_streaming();
    return assemble(size);
}

Frame Scene::assemble(uvec2 size) {
    impl_->update();
    Frame frame{.instances = &impl_->instances,
                .lighting = lighting,
                .views = impl_->views_of({}),
                .settings = settings};
    bool lit = lighting.environment || !lighting.lights.empty();
    for (const auto [entity, light] : registry().view<Light>().each()) {
        const ModelLight* of_model = registry().try_get<ModelLight>(entity);
        lit = lit || of_model == nullptr;
        const Pose pose = impl_->placement(entity);
        frame.lighting.lights.push_back({light, pose.position, pose.rotation * vec3(0, 0, -1)});
        frame.lighting.lights.back().light.intensity *=
            of_model != nullptr && settings.exposure > -4 ? of_model->scale : 1;
    }
    if (!lit) {
        const Lighting studio = impl_->renderer.resources().studio_lighting();
        frame.lighting.environment = studio.environment;
        std::ranges::copy(studio.lights, std::back_inserter(frame.lighting.lights));
    }
    if (frame.views.empty()) {
        frame.views.push_back({Viewpoint::framing(bounds(), size)});
    }
    return frame;
}

Image Scene::render(const TargetDesc& desc) {
    return impl_->renderer.render(impl_->draw_still_textures(frame(desc.size)), desc);
}

std::vector<Capture> Scene::capture(std::span<const Viewpoint> viewpoints, const CaptureDesc& desc,
                                    const Background& background) {
    std::vector<dvec3> eyes;
    std::ranges::transform(viewpoints, std::back_inserter(eyes), &Viewpoint::position);
    impl_->stream(eyes, true);
    Frame still = impl_->draw_still_textures(assemble(desc.size));
    still.views.clear();
    for (const Viewpoint& viewpoint : viewpoints) {
        still.views.push_back({.viewpoint = viewpoint, .background = background});
    }
    return impl_->renderer.capture(still, desc);
}

std::map<std::uint32_t, std::string> Scene::id_names() const {
    const EntityRegistry& entities = impl_->registry;
    std::map<std::uint32_t, std::string> names;
    for (const auto [entity, renderer] : entities.view<MeshRenderer>().each()) {
        const Name* name =
            entities.try_get<Name>(entities.valid(renderer.part_of) ? renderer.part_of : entity);
        names[object_id_of(entity, renderer)] = name != nullptr ? name->value : "";
    }
    return names;
}

void Scene::draw(Target& target, float time_step) {
    advance(time_step);
    impl_->renderer.draw(target, impl_->draw_textures(frame(target.desc().size), time_step, &Renderer::draw));
}

void Scene::submit(Target& target, float time_step) {
    advance(time_step);
    impl_->renderer.submit(target, prepare(target.desc().size, time_step));
}

Frame Scene::prepare(uvec2 size, float time_step) {
    impl_->stream(impl_->camera_positions(), false);
    return impl_->draw_textures(assemble(size), time_step, &Renderer::submit);
}

Refinement Scene::refine(Target& target, float time_step, const RefineOptions& options) {
    return impl_->renderer.refine(target, prepare(target.desc().size, time_step), options);
}

std::optional<ScenePick> Scene::pick(uvec2 size, uvec2 pixel) {
    const std::optional<Pick> hit = impl_->renderer.pick(assemble(size), size, pixel);
    if (!hit) {
        return std::nullopt;
    }
    const Entity index{hit->id - 1};
    return ScenePick{entt::entt_traits<Entity>::construct(hit->id - 1, registry().current(index)),
                     hit->position};
}

} // namespace tessera
