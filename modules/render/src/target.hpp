#pragma once

#include "tessera/render/renderer.hpp"
#include "view_passes.hpp"

namespace tessera {
namespace render {

void check_picture_size(uvec2 size);

[[nodiscard]] inline VkFormat image_format(PixelFormat format) {
    return format == PixelFormat::rgba8 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32G32B32A32_SFLOAT;
}

} // namespace render

struct Target::Impl {
    std::shared_ptr<render::Store> store;
    TargetDesc desc;
    gpu::Image image;
    Ref<Texture> texture;
    std::vector<render::ViewHistory> histories; ///< by view
    double time = 0;                            ///< seconds
    /// A measure of the scene in the last frame that was waited for, and so is known to have fitted.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> proven_load;

    std::uint32_t refinement_step = 0; ///< the next: 0 is the quick picture, and the still's samples follow
    bool shows_progress = false;       ///< every sample updates the image
    bool timed = false;
    graph::Submission last_submission;

    /// Adds the passes that bring the texture, if there is one, up to date with the image.
    void update_texture(graph::Graph& graph) const;
};

} // namespace tessera
