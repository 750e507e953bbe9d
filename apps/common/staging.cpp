#include "staging.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace tessera::cli {
namespace {

dvec3 center_of(const Bounds& bounds) {
    return bounds.empty() ? dvec3(0) : bounds.center();
}

/// About the vertical, anticlockwise from above.
glm::dquat turn(std::uint32_t step, std::uint32_t steps) {
    return glm::angleAxis(2 * std::numbers::pi * step / steps, dvec3(0, 1, 0));
}

/// From far enough to show all of the subject in every view of a turntable.
Viewpoint frame_subject(const RenderOptions& options, const Bounds& bounds) {
    const Projection projection = options.intrinsics
                                      ? Projection::from_intrinsics(*options.intrinsics, options.size)
                                      : options.projection;
    Viewpoint framed = Viewpoint::framing(bounds, options.size, projection);
    framed.projection.ortho_height = projection.ortho_height;

    const dvec3 center = center_of(bounds);
    const dvec3 offset = framed.position - center;
    double distance = 0;
    for (std::uint32_t step = 1; step < options.turntable.value_or(1); ++step) {
        const vec3 from = glm::normalize(turn(step, *options.turntable) * offset);
        distance = std::max(
            distance,
            glm::distance(Viewpoint::framing(bounds, options.size, projection, from).position, center));
    }
    if (distance > glm::length(offset)) {
        framed.position = center + glm::normalize(offset) * distance;
    }
    return framed;
}

} // namespace

Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds) {
    const Viewpoint framed = frame_subject(options, bounds);
    if (!options.eye && !options.target && !options.pose) {
        return framed;
    }
    Projection projection = framed.projection;
    projection.near = std::min(projection.near, Projection{}.near);
    if (options.pose) {
        return {options.pose->position, options.pose->rotation, projection};
    }
    const dvec3 eye = options.eye.value_or(framed.position);
    const dvec3 center = center_of(bounds);
    return Viewpoint::looking_at(eye, options.target.value_or(eye == center ? eye - dvec3(0, 0, 1) : center),
                                 projection);
}

std::vector<Viewpoint> orbit(const Viewpoint& first, const RenderOptions& options, const Bounds& bounds) {
    const dvec3 pivot = options.target.value_or(center_of(bounds));
    std::vector<Viewpoint> views{first};
    for (std::uint32_t step = 1; step < options.turntable.value_or(1); ++step) {
        const glm::dquat rotation = turn(step, *options.turntable);
        views.push_back(
            {pivot + rotation * (first.position - pivot), quat(rotation) * first.rotation, first.projection});
    }
    return views;
}

Bounds pose_model(Scene& scene, Entity root, const RenderOptions& options) {
    ModelInstance& instance = scene.model_instance(root);
    const Ref<Model>& model = instance.model();
    instance.set_variant(options.variant);
    const bool animated = options.animation || (options.time && !model->data.animations.empty());
    if (animated) {
        instance.play(options.animation ? Choice(*options.animation) : Choice(0U), {.loop = false});
        instance.seek(options.time.value_or(0));
    } else if (options.time) {
        log_to_stderr(Severity::warning,
                      options.input.string() + " has no animation, so --time changes nothing");
    }
    return animated || options.scene ? scene.bounds() : model->bounds;
}

Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds, Scene& scene, Entity root) {
    return options.camera ? scene.viewpoint(scene.model_instance(root).camera(*options.camera))
                          : choose_viewpoint(options, bounds);
}

} // namespace tessera::cli
