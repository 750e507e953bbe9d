#include "queue/layers.hpp"

#include "resources/store.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <utility>

namespace tessera::render {

Lens::Lens(const Frame& scene, uvec2 target_size)
    : rect(to_pixels(scene.views.front().viewport, target_size)) {
    const Viewpoint& viewpoint = scene.views.front().viewpoint;
    // An orthographic view's depth is linear, so it needs an end.
    const dvec3 reach(1000.0 * viewpoint.projection.ortho_height);
    const shader::View view = make_view(
        {viewpoint, glm::max(rect.size, 1U), {viewpoint.position - reach, viewpoint.position + reach}});
    const vec3 origin = scene.packet.origin - viewpoint.position;
    const vec2 scale = 2.0F / vec2(target_size);
    const vec2 middle = vec2(ivec2(rect.offset) - view.first_pixel) * scale - 1.0F;
    to_clip = glm::scale(glm::translate(mat4(1), vec3(middle, 0)), vec3(scale, 1)) *
              glm::translate(view.clip_from_relative, origin);
    forward = {view.axes[2], glm::dot(view.axes[2], origin)};
    depth_terms =
        view.orthographic != 0 ? vec4(-1, view.far, 0, view.far - view.near) : vec4(0, view.near, 1, 0);
}

void Layers::begin(bool wait) {
    wait_ = wait;
    targets_used_ = distances_used_ = 0;
    draws_.clear();
    casters_.clear();
    shares_shadows_ = false;
}

void Layers::end() {
    targets_.erase(targets_.begin() + static_cast<std::ptrdiff_t>(targets_used_), targets_.end());
    distances_.resize(distances_used_);
    std::erase_if(twins_, [](const auto& entry) { return !entry.second.in_use; });
    for (auto& [original, twin] : twins_) {
        twin.in_use = false;
    }
    frame_.lighting = {};
    frame_.views.clear();
}

const MaterialInstance* Layers::with_culling(const MaterialInstance& material, bool cull) {
    if (material.state().double_sided != cull) {
        return &material;
    }
    Twin& twin = twins_[&material];
    if (std::exchange(twin.in_use, true)) {
        return twin.material.get();
    }
    if (!twin.material || twin.material->material() != material.material()) {
        twin.material = renderer_.resources().create_instance(material.material());
    }
    for (const Parameter& parameter : material.material()->desc().parameters) {
        twin.material->set(parameter.name, material.get(parameter.name));
    }
    for (const std::string& map : material.material()->desc().maps) {
        twin.material->set_map(map, material.map(map));
    }
    RenderState state = material.state();
    state.double_sided = !cull;
    twin.material->set_state(state);
    return twin.material.get();
}

Draw Layers::draw_of(const MeshCommand& mesh) {
    const MaterialInstance& material = *(mesh.material ? mesh.material : mesh.geometry->material());
    renderer_.resources().store()->check_owns(mesh.geometry->store(), "geometry");
    renderer_.resources().store()->check_owns(material.store(), "material instance");
    return {mesh.geometry->handle(), mesh.transform,
            mesh.cull_back_faces ? with_culling(material, *mesh.cull_back_faces) : &material};
}

void Layers::add(const MeshCommand& mesh) {
    draws_.push_back(draw_of(mesh));
}

void Layers::add_caster(const MeshCommand& mesh) {
    casters_.push_back(draw_of(mesh));
}

Picture Layers::draw(Target& target, bool with_distances) {
    gpu::Image* kept = nullptr;
    if (with_distances) {
        distances_.resize(std::max(distances_.size(), distances_used_ + 1));
        kept = &distances_[distances_used_++];
        View& view = frame_.views.front();
        view.add_passes = [kept, own = std::move(view.add_passes)](ViewImages& images) {
            if (!*kept || kept->desc().size != images.size) {
                *kept = gpu::Image(images.graph.device(), {"distances", images.size, VK_FORMAT_R32_SFLOAT});
            }
            images.graph.copy(images.depth, images.graph.import(*kept));
            if (own) {
                own(images);
            }
        };
    }
    frame_.packet.draws = draws_;
    wait_ ? renderer_.draw(target, frame_) : renderer_.submit(target, frame_);
    draws_.clear();
    return {target.gpu_image(), kept != nullptr ? *kept : gpu::Image()};
}

Picture Layers::draw_scene(Target& target, const Frame& scene, bool bare, bool with_distances) {
    frame_ = scene;
    if (bare) {
        frame_.views.front().background.color = vec4(0);
    }
    draws_.insert(draws_.begin(), scene.packet.draws.begin(), scene.packet.draws.end()); // keeps their ids
    const auto casts = [](const PlacedLight& placed) { return placed.light.casts_shadows; };
    shares_shadows_ =
        !casters_.empty() && scene.settings.shadows && std::ranges::any_of(scene.lighting.lights, casts);
    if (shares_shadows_) {
        frame_.shown.end_draw = static_cast<std::uint32_t>(draws_.size());
        draws_.insert(draws_.end(), casters_.begin(), casters_.end());
        casters_ = draws_;
    }
    return draw(target, with_distances);
}

Picture Layers::draw_apart(uvec2 size, const Frame& scene, bool with_distances) {
    frame_ = scene;
    frame_.shown = {.instances = false, .end_draw = static_cast<std::uint32_t>(draws_.size())};
    if (shares_shadows_) {
        draws_.insert(draws_.end(), casters_.begin(), casters_.end()); // casting one twice does no harm
    } else {
        frame_.instances = nullptr;
    }
    for (View& view : frame_.views) {
        view = {view.viewpoint, view.viewport};
    }
    if (targets_used_ == targets_.size()) {
        targets_.emplace_back(renderer_.resources(), TargetDesc{size});
    } else if (targets_[targets_used_].desc().size != size) {
        targets_[targets_used_] = Target(renderer_.resources(), TargetDesc{size});
    }
    return draw(targets_[targets_used_++], with_distances);
}

} // namespace tessera::render
