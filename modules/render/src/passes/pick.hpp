#pragma once

#include "passes/context.hpp"
#include "tessera/render/renderer.hpp"

namespace tessera::render {

struct PickQuery {
    shader::View view{};
    graph::Readback depth;
    graph::Readback id;
    CounterReport counters;

    /// Waits for the GPU.
    [[nodiscard]] std::optional<Pick> result() const;
};

/// Draws one pixel of a view, which culling makes cheap and which needs nothing from earlier frames.
[[nodiscard]] PickQuery add_pick_passes(PassContext& context, const Viewpoint& viewpoint, uvec2 size,
                                        uvec2 pixel);

} // namespace tessera::render
