#include "passes/debug.hpp"

#include "passes/filters.hpp"
#include "passes/raster.hpp"
#include "shared/debug.h"
#include "views/view.hpp"

namespace tessera::render {

static_assert(static_cast<std::uint32_t>(DebugView::rasteriser) == shader::debug_rasteriser);

graph::ImageId add_debug_pass(PassContext& context, const Views& view, const Visibility& visibility) {
    const shader::View& camera = view.records.front();
    const vec2 depths = glm::max(extent_along(context.scene.bounds, origin_of(camera), camera.axes[2]), 0.0);
    const std::uint32_t routing = hardware_routing(context);
    const gpu::Pipeline kernel = context.store.built_in->pipeline(
        "shading/debug.comp", static_cast<std::uint32_t>(context.settings.debug_view),
        context.store.geometries.kernel_features());
    const graph::ImageId target =
        context.graph.create_image({"debug view", view.size(), VK_FORMAT_R16G16B16A16_SFLOAT});
    context.add_scene_pass("debug view")
        .reads(view.buffer, visibility.samples, visibility.slots)
        .writes(target)
        .run(
            [=, scene = context.scene, views = view.buffer, size = view.size()](const graph::Recorder& pass) {
                const shader::DebugArguments arguments{.scene = scene.addresses(pass),
                                                       .view = pass.address(views),
                                                       .slots = pass.address(visibility.slots),
                                                       .visibility = pass.address(visibility.samples),
                                                       .nearest = depths.x,
                                                       .farthest = depths.y,
                                                       .routing = routing,
                                                       .target = pass.storage(target)};
                pass.dispatch(kernel, arguments, tiles_of(size));
            });
    return target;
}

} // namespace tessera::render
