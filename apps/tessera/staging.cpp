#include "staging.hpp"

namespace tessera::cli {

Viewpoint choose_viewpoint(const RenderOptions& options, const Bounds& bounds) {
    const Viewpoint framed = Viewpoint::framing(bounds, options.size, options.projection);
    if (!options.eye && !options.target) {
        return framed;
    }
    const dvec3 eye = options.eye.value_or(framed.position);
    const dvec3 center = bounds.empty() ? dvec3(0) : bounds.center();
    Projection projection = framed.projection;
    projection.near = std::min(projection.near, Projection{}.near);
    return Viewpoint::looking_at(eye, options.target.value_or(eye == center ? eye - dvec3(0, 0, 1) : center),
                                 projection);
}

Viewpoint stage_model(Scene& scene, Entity root, const RenderOptions& options) {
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
    if (options.camera) {
        return scene.viewpoint(instance.camera(*options.camera));
    }
    return choose_viewpoint(options, animated || options.scene ? scene.bounds() : model->bounds);
}

} // namespace tessera::cli
