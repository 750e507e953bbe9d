#pragma once

#include "forward/forward.hpp"

namespace tessera::bench {

/// The quads that the terrain in the bench's scene has meshed, as triangles: a draw for each part of a chunk,
/// with the opaque ones from the front. A vertex shader unpacks them, as is usual for voxels.
class ForwardTerrain : public ForwardScene {
public:
    explicit ForwardTerrain(Forward& forward);

    /// Brings the terrain up to date, draws it from the scene's camera, and waits.
    void draw();

private:
    void list_draws(const vec3& eye);

    Forward& forward_;
    std::uint64_t version_ = 0;
};

} // namespace tessera::bench
