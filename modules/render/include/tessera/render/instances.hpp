#pragma once

#include "tessera/render/resources.hpp"

namespace tessera {

struct InstanceDesc {
    Ref<Geometry> geometry;
    Ref<MaterialInstance> material; ///< none: the geometry's own
    dmat4 transform{1};
    std::uint32_t id = 0; ///< what picking and the id image report; the background has 0
    bool casts_shadows = true;
    std::uint32_t object_id = 0; ///< if not 0, what a Capture reports instead, for the parts of one object
};

/// Placed geometries that stay on the GPU. A frame costs the CPU only what changed, however many there are.
class InstanceSet {
public:
    using Id = Handle<InstanceDesc>;

    explicit InstanceSet(const Resources& resources);
    InstanceSet(InstanceSet&&) noexcept;
    InstanceSet& operator=(InstanceSet&&) noexcept;
    ~InstanceSet();

    Id add(const InstanceDesc& desc);

    void remove(Id instance);
    /// Several threads may call this at once, for different instances.
    void set_transform(Id instance, const dmat4& transform);

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Bounds bounds() const;

    struct Impl;
    [[nodiscard]] Impl& impl() const { return *impl_; }

private:
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
