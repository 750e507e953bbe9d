#pragma once

#include "queue/binning.hpp"
#include "queue/hardware.hpp"
#include "tessera/render/compositor.hpp"

namespace tessera::render {

/// What the surfaces of one graph work with.
struct SurfaceContext {
    graph::Graph& graph;
    const Store& store;
    const QueueBuffers& buffers;
    std::span<const shader::Item> items;
    std::span<const shader::ItemPaint> paints;
    Binner& binner;
    QueueStats& stats;
};

/// An image being drawn. It gathers neighbouring commands into runs, and adds one pass for each run.
///
/// Between passes the picture lies premultiplied in a 16-bit working image, which a frame that is one run of
/// the tile kernel never needs.
class Surface {
public:
    /// `background` is premultiplied.
    Surface(const SurfaceContext& context, uvec2 size, const vec4& background = vec4(0))
        : context_(context), size_(size), background_(background) {}

    /// Starts from the picture in an image with straight alpha, in place of the background.
    void start_from(graph::ImageId image);
    /// The passes between these two calls have the group's name added to theirs.
    void enter_group(std::string_view name);
    void leave_group(std::string_view name);

    void add(ItemRange items);
    void add(HardwareDraw draw);

    /// A copy of the picture so far.
    [[nodiscard]] graph::ImageId snapshot();
    /// Brings a snapshot back wherever the stencil hides the group.
    void apply_stencil(graph::ImageId before, Surface& stencil, const GroupCommand& group);
    /// Leaves the picture in `target`, with straight alpha.
    void finish(graph::ImageId target);

private:
    /// Adds what is pending, and returns the working image.
    graph::ImageId settle();
    [[nodiscard]] graph::ImageId create_image(const char* name, VkFormat format) const;
    void end_run();
    void flush_draws();
    void flush_items(graph::ImageId target, std::uint32_t target_holds);

    const SurfaceContext& context_;
    uvec2 size_;
    vec4 background_;
    std::pmr::string name_{"queue", context_.graph.memory()};
    graph::ImageId image_;
    std::uint32_t image_holds_ = shader::holds_nothing;
    graph::ImageId depth_;
    // At most one of these is not empty.
    std::pmr::vector<ItemRange> items_{context_.graph.memory()};
    std::pmr::vector<HardwareDraw> draws_{context_.graph.memory()};
};

} // namespace tessera::render
