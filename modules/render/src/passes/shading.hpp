#pragma once

#include "passes/lights.hpp"
#include "passes/visibility.hpp"

namespace tessera::render {

struct Shaded {
    graph::ImageId color;       ///< exposed, premultiplied radiance
    graph::BufferId tile_flags; ///< the tiles that it is defined in
};

struct ShadingOptions {
    bool sky = false;
    bool every_tile = false;          ///< defines the colour where there is only background, too
    graph::ImageId ambient_occlusion; ///< optional
};

/// Shades each visible pixel once, then the blended layers over them.
[[nodiscard]] Shaded add_shading_passes(PassContext& context, const Views& view, const Visibility& visibility,
                                        const LightBuffers& lights, const ShadingOptions& options);

/// The previous frame, as motion vectors need it.
struct Previous {
    graph::BufferId view;
    graph::BufferId instances;
    std::uint32_t instance_count = 0;
};

/// An image of one of the `attribute_` kinds in shared/shading.h.
[[nodiscard]] graph::ImageId add_attribute_pass(PassContext& context, const Views& view,
                                                const Visibility& visibility, std::uint32_t attribute,
                                                const Previous& previous = {});

/// `phase`, in [0, 1), should differ between frames that are averaged.
[[nodiscard]] graph::ImageId add_occlusion_passes(PassContext& context, const Views& view,
                                                  graph::ImageId depth, float phase);

} // namespace tessera::render
