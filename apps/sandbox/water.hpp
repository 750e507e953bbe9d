#pragma once

#include <tessera/render/resources.hpp>

namespace tessera::sandbox {

/// Gives a voxel material small waves.
class Ripples {
public:
    /// The material must outlive it.
    Ripples(Resources& resources, MaterialInstance& material);

    void drift(double seconds);

private:
    MaterialInstance& material_;
    Ref<Texture> normals_;
};

} // namespace tessera::sandbox
