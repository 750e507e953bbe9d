#pragma once

#include "queue/layers.hpp"
#include "queue/surface.hpp"

namespace tessera::render {

/// A command's place in its group's drawing order.
struct Place {
    Part part;
    float key;
    std::uint32_t command;

    auto operator<=>(const Place&) const = default;
};

/// What a compositor keeps from frame to frame.
struct Workshop {
    explicit Workshop(Renderer& owner)
        : renderer(owner),
          store(owner.resources().store()),
          graph(owner.device()),
          uploads(owner.resources()),
          layers(owner) {}

    Renderer& renderer;
    std::shared_ptr<Store> store;
    graph::Graph graph;
    QueueUploads uploads;
    Layers layers;
    Binner binner;
    DrawShader item_shader{store, "queue/items"};
    DrawShader picture_shader{store, "queue/picture"};
    QueueBuffers buffers;
    std::vector<std::vector<Place>> orders; ///< by group
    std::vector<bool> in_scene;             ///< by mesh
    QueueStats stats;
};

/// Adds the passes that draw a group, and those within it that have no target of their own, into `target`.
void add_queue_passes(Workshop& shop, const Recording& recording, std::uint32_t group, const Frame& scene,
                      Target& target, RasterMode mode);

} // namespace tessera::render
