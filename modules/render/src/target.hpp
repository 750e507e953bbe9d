#pragma once

#include "tessera/render/renderer.hpp"
#include "view_passes.hpp"

namespace tessera {

struct Target::Impl {
    std::shared_ptr<render::Store> store;
    TargetDesc desc;
    gpu::Image image;
    Ref<Texture> texture;
    std::vector<render::ViewHistory> histories; ///< by view
    double time = 0;                            ///< seconds
    /// A measure of the scene in the last frame that was waited for, and so is known to have fitted.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> proven_load;

    /// Adds the passes that bring the texture, if there is one, up to date with the image.
    void update_texture(graph::Graph& graph) const;
};

} // namespace tessera
