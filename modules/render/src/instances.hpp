#pragma once

#include "passes/context.hpp"

namespace tessera {

struct InstanceSet::Impl {
    /// Keeps what an instance draws alive.
    struct Owned {
        Ref<Geometry> geometry;
        Ref<MaterialInstance> material;
    };

    std::shared_ptr<render::Store> store;
    HandleMap<InstanceDesc, Owned> owned; ///< its indices are those of the table
    render::GpuTable<shader::Instance> table{"instances"};
    std::vector<Bounds> page_bounds;
    Bounds bounds;                 ///< as of the last flush
    std::uint64_t box_version = 0; ///< the geometry pool's, as of the last flush
    std::uint64_t version = 0;     ///< the store's, when this last changed

    /// Adds the changes to the store's uploads.
    void flush();
    [[nodiscard]] Bounds measure_page(std::size_t page) const;
};

namespace render {

/// Hands all changes to the GPU, and brings the frame's instances into `graph`.
[[nodiscard]] SceneBuffers import_scene(graph::Graph& graph, Store& store,
                                        const Registry<Geometry>& geometries, const Frame& frame);

} // namespace render
} // namespace tessera
