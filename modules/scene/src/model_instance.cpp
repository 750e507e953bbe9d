// Turning a model into entities. Its animation is in model_animation.cpp.

#include "choice.hpp"
#include "tessera/scene/scene.hpp"

#include <algorithm>

namespace tessera {
namespace {

Camera to_component(const ModelData::Camera& camera) {
    return {.projection = {.fov_degrees = camera.orthographic ? 45 : glm::degrees(camera.vertical_fov),
                           .ortho_height = camera.orthographic ? 2 * std::abs(camera.half_size.y) : 0,
                           .near = camera.near,
                           .far = camera.far},
            .active = false};
}

Light to_component(const ModelData::Light& light) {
    static_assert(static_cast<int>(ModelData::Light::Kind::spot) == static_cast<int>(LightType::spot));
    return {.type = static_cast<LightType>(light.kind),
            .color = light.color,
            .intensity = light.intensity,
            .range = std::isfinite(light.range) ? light.range : 0,
            .inner_degrees = glm::degrees(light.inner_cone),
            .outer_degrees = glm::degrees(light.outer_cone)};
}

float light_scale(const Model& model) {
    constexpr double blinding_lux = 200;
    constexpr float lumens_per_watt = 683;
    const double typical_distance = model.bounds.empty() ? 1 : glm::length(model.bounds.size()) / 2;
    const bool blinding = std::ranges::any_of(model.data.lights, [&](const ModelData::Light& light) {
        const bool is_sun = light.kind == ModelData::Light::Kind::directional;
        return light.intensity > blinding_lux * (is_sun ? 1 : typical_distance * typical_distance);
    });
    return blinding ? 1 / lumens_per_watt : 1;
}

} // namespace

ModelInstance::ModelInstance(Scene& scene, Resources& resources, Entity root, Ref<Model> model,
                             const std::optional<Choice>& which_scene)
    : scene_(&scene),
      root_(root),
      model_(std::move(model)),
      rest_(rest_pose(model_->data.nodes)),
      pose_(rest_),
      animated_(rest_.nodes.size()) {
    const ModelData& data = model_->data;
    if (which_scene) {
        shown_scene_ = scene::resolve(*which_scene, data.scenes, "scene", *model_);
    }
    const std::vector<std::uint32_t> shown = scene_nodes(data, shown_scene_);
    // Nodes outside the scene get entities too, because a skin may use them as joints.
    for (const ModelData::Node& node : data.nodes) {
        nodes_.push_back(scene.create({node.position, node.rotation, node.scale}, Name{node.name}));
        scene.set_parent(nodes_.back(), node.parent ? nodes_.at(*node.parent) : root);
    }
    for (const std::uint32_t node : shown) {
        add_components(resources, node);
    }
}

void ModelInstance::replace_model(Resources& resources, Ref<Model> model) {
    const auto kept = [](std::optional<std::uint32_t> index, const auto& choices) {
        return index && *index < choices.size() ? std::optional<Choice>(*index) : std::nullopt;
    };
    const ModelData& data = model->data;
    ModelInstance next(*scene_, resources, root_, std::move(model), kept(shown_scene_, data.scenes));
    next.set_variant(kept(variant_, data.variants));
    if (const std::optional<Choice> clip = kept(animation(), data.animations)) {
        next.play(*clip, current_.playback);
        next.seek(time());
    }

    std::vector<Entity> old = nodes_;
    for (const Part& part : parts_) {
        old.insert(old.end(), part.entities.begin(), part.entities.end());
    }
    for (const Entity entity : old) {
        if (scene_->registry().valid(entity)) {
            scene_->registry().destroy(entity);
        }
    }
    *this = std::move(next);
}

void ModelInstance::add_components(Resources& resources, std::uint32_t node) {
    const ModelData& data = model_->data;
    const ModelData::Node& source = data.nodes[node];
    if (source.camera) {
        scene_->registry().emplace<Camera>(nodes_[node], to_component(data.cameras.at(*source.camera)));
    }
    if (source.light) {
        // The model's own lights do not cast shadows, as the file cannot say which should.
        scene_->registry().emplace<Light>(nodes_[node], to_component(data.lights.at(*source.light)));
        scene_->registry().emplace<ModelLight>(nodes_[node], light_scale(*model_));
    }
    for (std::uint32_t primitive = 0; source.mesh && primitive < model_->meshes.at(*source.mesh).size();
         ++primitive) {
        add_part(resources, node, primitive);
    }
}

void ModelInstance::add_part(Resources& resources, std::uint32_t node, std::uint32_t primitive) {
    const ModelData::Node& source = model_->data.nodes[node];
    const std::vector<Ref<Geometry>>& mesh = model_->meshes[*source.mesh];
    Part& part = parts_.emplace_back(node, primitive, mesh[primitive]);
    const bool skinned = source.skin && part.geometry->joint_count() > 0;
    if (part.geometry->deforms()) {
        part.geometry = resources.create_twin(*part.geometry);
        deforms_ = true;
    }

    const auto add_entity = [&](const Pose& pose, Entity parent) {
        part.entities.push_back(scene_->create(pose, Name{source.name}));
        scene_->set_parent(part.entities.back(), parent);
    };
    if (skinned) {
        add_entity({}, root_); // its joints alone place it
    } else if (!source.instances.empty()) {
        for (const Pose& instance : source.instances) {
            add_entity(instance, nodes_[node]);
        }
    } else if (mesh.size() > 1) {
        add_entity({}, nodes_[node]);
    } else {
        part.entities.push_back(nodes_[node]);
    }
    // A node's primitives are one object, and each of its instances another.
    const std::vector<Entity>& leaders = parts_[parts_.size() - 1 - primitive].entities;
    for (std::size_t index = 0; index < part.entities.size(); ++index) {
        scene_->registry().emplace<MeshRenderer>(
            part.entities[index],
            MeshRenderer{.geometry = part.geometry,
                         .part_of = primitive == 0 ? Entity{entt::null}
                                                   : leaders[std::min(index, leaders.size() - 1)]});
    }
}

Entity ModelInstance::node(const Choice& which) const {
    return nodes_[scene::resolve(which, model_->data.nodes, "node", *model_)];
}

Entity ModelInstance::camera(const Choice& which) const {
    const ModelData& data = model_->data;
    // Exporters often name the node and not the camera.
    std::vector<std::string> names;
    names.reserve(data.cameras.size());
    std::vector<Entity> entities(data.cameras.size(), Entity{entt::null});
    for (const ModelData::Camera& camera : data.cameras) {
        names.push_back(camera.name);
    }
    for (std::size_t node = nodes_.size(); node-- > 0;) {
        const std::optional<std::uint32_t> camera = data.nodes[node].camera;
        if (camera && scene_->registry().all_of<Camera>(nodes_[node])) {
            if (which == Choice(data.nodes[node].name)) {
                return nodes_[node];
            }
            entities[*camera] = nodes_[node];
            names[*camera] = data.cameras[*camera].name.empty() ? data.nodes[node].name : names[*camera];
        }
    }
    const Entity entity = entities[scene::resolve(which, names, "camera", *model_)];
    if (entity == entt::null) {
        throw Error(model_->name() + ": no node of the chosen scene has that camera");
    }
    return entity;
}

void ModelInstance::set_variant(const std::optional<Choice>& variant) {
    const ModelData& data = model_->data;
    const std::size_t index =
        variant ? scene::resolve(*variant, data.variants, "variant", *model_) : data.variants.size();
    variant_ = variant ? std::optional(static_cast<std::uint32_t>(index)) : std::nullopt;
    for (const Part& part : parts_) {
        const auto& materials =
            data.meshes[*data.nodes[part.node].mesh].primitives[part.primitive].variant_materials;
        const bool replaced = index < materials.size() && materials[index];
        for (const Entity entity : part.entities) {
            if (!materials.empty() && scene_->registry().all_of<MeshRenderer>(entity)) {
                scene_->registry().patch<MeshRenderer>(entity, [&](MeshRenderer& renderer) {
                    renderer.material = replaced ? model_->materials.at(*materials[index]) : nullptr;
                });
            }
        }
    }
}

} // namespace tessera
