#pragma once

#include "passes/context.hpp"

namespace tessera {

struct InstanceSet::Impl {
    /// Keeps what an instance draws alive.
    struct Owned {
        Ref<Geometry> geometry;
        Ref<MaterialInstance> material;
    };

    struct Page {
        Bounds bounds;
        bool has_changing_geometry = false;
    };

    std::shared_ptr<render::Store> store;
    HandleMap<InstanceDesc, Owned> owned; ///< its indices are those of the table
    render::GpuTable<shader::Instance> table{"instances"};
    std::vector<Page> pages;
    Bounds bounds;                                ///< as of the last flush
    render::GeometryPool::BoxChanges box_changes; ///< likewise
    std::uint64_t version = 0;                    ///< the store's, when this last changed

    /// Adds the changes to the store's uploads.
    void flush();
    void measure_page(std::size_t index);
};

namespace render {

/// Hands all changes to the GPU.
graph::Submission flush_scene(Store& store, const Frame& frame, bool timed);

/// Brings the frame's instances, once flushed, into `graph`.
[[nodiscard]] SceneBuffers import_scene(graph::Graph& graph, Store& store,
                                        const Registry<Geometry>& geometries, const Frame& frame);

} // namespace render
} // namespace tessera
