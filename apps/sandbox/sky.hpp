#pragma once

#include <tessera/app/app.hpp>

namespace tessera::sandbox {

/// The time of day: the scene's light and fog, and the picture of the sky.
class Sky {
public:
    /// The app must outlive it.
    explicit Sky(App& app);

    /// `hour` is from 0 to 24, and `distance` is how far the terrain reaches.
    void update(double hour, Entity camera, double distance, bool under_water);

private:
    App& app_;
    gpu::Pipeline pipeline_;
    double environment_hour_ = -24; ///< for which the scene's environment was made
};

} // namespace tessera::sandbox
