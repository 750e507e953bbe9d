#pragma once

#include "passes/lights.hpp"
#include "passes/visibility.hpp"

namespace tessera::render {

struct Shaded {
    graph::ImageId color;       ///< exposed, premultiplied radiance
    graph::BufferId tile_flags; ///< the tiles that it is defined in
    std::uint32_t view_count = 1;
    /// Whether the tiles without layers went straight into the picture. If none can have any, that is
    /// `color`.
    bool is_direct = false;
    bool has_layers = false;
};

struct AmbientOcclusion {
    graph::ImageId image; ///< none: it is off
    float phase = 0;      ///< in [0, 1); differs between the `phase_count` frames that are averaged
    std::uint32_t phase_count = 1;
};

/// The finished picture, which already holds the background.
struct DirectOutput {
    graph::ImageId image; ///< none: shading writes an image of its own
    std::uint32_t tone_curve = 0;
};

struct ShadingOptions {
    bool sky = false;
    bool every_tile = false; ///< defines the colour where there is only background, too
    AmbientOcclusion occlusion;
    DirectOutput direct;
};

[[nodiscard]] inline bool any_transmits(std::span<const std::pair<std::uint32_t, Bin>> bins) {
    return std::ranges::any_of(
        bins, [](const auto& bin) { return (bin.second.features & shader::feature_transmission) != 0; });
}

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

/// The same as packed words, from byte `offset` of `buffer` on.
void add_attribute_pass(PassContext& context, const Views& view, const Visibility& visibility,
                        std::uint32_t attribute, graph::BufferId buffer, std::uint64_t offset);

/// Writes `occlusion.image`.
void add_occlusion_passes(PassContext& context, const Views& view, graph::ImageId depth,
                          const AmbientOcclusion& occlusion);

} // namespace tessera::render
