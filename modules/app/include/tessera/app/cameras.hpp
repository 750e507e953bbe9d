#pragma once

#include "tessera/app/app.hpp"

/// Each of these adds a Camera to the scene, and moves it when its update() is called.
namespace tessera {

/// The left button turns it round a pivot; the others, or shift, pan; the wheel zooms.
class OrbitCamera {
public:
    /// Frames what the scene holds so far.
    explicit OrbitCamera(App& app);

    void update();
    /// The pivot becomes the point straight ahead that is as deep as `subject`.
    void place(const Viewpoint& viewpoint, const dvec3& subject);
    /// Shows all of `bounds` from the present direction.
    void frame(const Bounds& bounds);

    [[nodiscard]] Entity entity() const { return entity_; }
    [[nodiscard]] Camera& camera() const;
    [[nodiscard]] dvec3 pivot() const;

private:
    App* app_;
    Entity entity_;
    double distance_ = 1; ///< to the pivot
};

/// WASD, or the left stick, moves; Q and E sink and rise; shift hurries. The mouse looks around while its
/// right button is down, and so does the right stick.
class FlyCamera {
public:
    explicit FlyCamera(App& app, const Pose& pose = {});

    void update();

    [[nodiscard]] Entity entity() const { return entity_; }
    [[nodiscard]] Camera& camera() const;

    float speed = 3; ///< metres a second

private:
    App* app_;
    Entity entity_;
};

} // namespace tessera
