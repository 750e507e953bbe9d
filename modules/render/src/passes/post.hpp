#pragma once

#include "passes/shading.hpp"

namespace tessera::render {

/// Where a view's finished picture goes.
struct Destination {
    graph::ImageId image;
    uvec2 offset{0};
    PixelFormat format = PixelFormat::rgba8;
};

/// One of several samples that are averaged in `sum`, which is needed only if there is more than one.
struct Accumulation {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
    graph::ImageId sum;
};

/// For a single sample of opaque surfaces that nothing filters. Where it pays, this clears the destination to
/// the background, so that shading can tone-map straight into it.
[[nodiscard]] DirectOutput prepare_direct_output(PassContext& context, uvec2 size,
                                                 const Background& background,
                                                 const Destination& destination);

/// Adds bloom, tone-maps and accumulates. After the last sample, also applies FXAA and writes the picture.
void add_finishing_passes(PassContext& context, const Shaded& shaded, const Background& background,
                          const Accumulation& accumulation, const Destination& destination);

} // namespace tessera::render
