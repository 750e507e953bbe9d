#include "passes/pick.hpp"

#include "passes/shading.hpp"
#include "views/view.hpp"

namespace tessera::render {

PickQuery add_pick_passes(PassContext& context, const Viewpoint& viewpoint, uvec2 size, uvec2 pixel) {
    const Views view = Views::stack(context.graph, {make_view({.viewpoint = viewpoint,
                                                               .size = size,
                                                               .scene = context.scene.bounds,
                                                               .lod_pixels = lod_pixels(context.settings),
                                                               .crop = PixelRect{pixel, uvec2(1)}})});
    const Visibility visibility = add_visibility_passes(context, view, nullptr, Purpose::picking);
    const auto read = [&](std::uint32_t attribute) {
        return context.graph.read_back(add_attribute_pass(context, view, visibility, attribute));
    };
    return {view.records.front(), read(shader::attribute_depth), read(shader::attribute_id),
            context.counters.read_back(context.graph)};
}

std::optional<Pick> PickQuery::result() const {
    const float distance = depth.as<float>().front();
    if (distance == 0) {
        return std::nullopt;
    }
    const vec2 slope = (vec2(view.first_pixel) + 0.5F - view.principal) / view.focal;
    const vec3 offset = view.axes * vec3(slope * (view.orthographic != 0 ? 1 : distance), distance);
    return Pick{id.as<std::uint32_t>().front(), origin_of(view) + dvec3(offset)};
}

} // namespace tessera::render
