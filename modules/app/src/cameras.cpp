#include "tessera/app/cameras.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace tessera {
namespace {

constexpr vec3 ahead{0, 0, -1};

/// Turns right and down by so many radians, with no roll, and stops short of the poles.
quat turned(const quat& rotation, vec2 radians) {
    constexpr float steepest = 1.56F;
    const vec3 right = rotation * vec3(1, 0, 0);
    const float yaw = std::atan2(-right.z, right.x) - radians.x;
    const float pitch = std::asin(std::clamp((rotation * ahead).y, -1.0F, 1.0F)) - radians.y;
    return glm::angleAxis(yaw, vec3(0, 1, 0)) *
           glm::angleAxis(std::clamp(pitch, -steepest, steepest), vec3(1, 0, 0));
}

/// Of the picture, in metres, at a distance.
double visible_height(const Projection& projection, double distance) {
    return projection.ortho_height > 0 ? projection.ortho_height
                                       : 2 * distance * std::tan(glm::radians(projection.fov_degrees) / 2);
}

} // namespace

OrbitCamera::OrbitCamera(App& app) : app_(&app), entity_(app.scene().create({}, Camera{})) {
    const Bounds bounds = app.scene().bounds();
    place(Viewpoint::framing(bounds, app.picture_size()), bounds.empty() ? dvec3(0) : bounds.center());
}

Camera& OrbitCamera::camera() const {
    return app_->scene().registry().get<Camera>(entity_);
}

dvec3 OrbitCamera::pivot() const {
    const Pose& pose = app_->scene().transform(entity_).pose();
    return pose.position + dvec3(pose.rotation * ahead) * distance_;
}

void OrbitCamera::place(const Viewpoint& viewpoint, const dvec3& subject) {
    const dvec3 offset = subject - viewpoint.position;
    distance_ = std::max({glm::dot(offset, dvec3(viewpoint.rotation * ahead)), 0.1 * glm::length(offset),
                          10.0 * viewpoint.projection.near});
    app_->scene().transform(entity_).set_pose({viewpoint.position, viewpoint.rotation});
    camera().projection = viewpoint.projection;
    app_->redraw();
}

void OrbitCamera::frame(const Bounds& bounds) {
    if (!bounds.empty()) {
        const vec3 from = app_->scene().transform(entity_).pose().rotation * -ahead;
        place(Viewpoint::framing(bounds, app_->picture_size(), camera().projection, from), bounds.center());
    }
}

void OrbitCamera::update() {
    const Input& input = app_->input();
    const auto height = static_cast<float>(app_->picture_size().y);
    const vec2 left = input.drag(Key::mouse_left) / height;
    const vec2 turn = input.shift() ? vec2(0) : left;
    const vec2 pan = left - turn + (input.drag(Key::mouse_right) + input.drag(Key::mouse_middle)) / height;
    if (turn == vec2(0) && pan == vec2(0) && input.wheel().y == 0) {
        return;
    }

    constexpr float radians_per_height = 4;
    constexpr double zoom_per_notch = 0.88;
    Transform& transform = app_->scene().transform(entity_);
    Projection& projection = camera().projection;
    const quat rotation = turned(transform.pose().rotation, turn * radians_per_height);
    const dvec3 center =
        pivot() + dvec3(rotation * vec3(-pan.x, pan.y, 0)) * visible_height(projection, distance_);
    const double zoom = std::pow(zoom_per_notch, input.wheel().y);
    if (projection.ortho_height > 0) {
        projection.ortho_height *= static_cast<float>(zoom);
    } else {
        distance_ = std::max(distance_ * zoom, 2.0 * projection.near);
    }
    transform.set_pose({center - dvec3(rotation * ahead) * distance_, rotation});
    app_->redraw();
}

FlyCamera::FlyCamera(App& app, const Pose& pose) : app_(&app), entity_(app.scene().create(pose, Camera{})) {}

Camera& FlyCamera::camera() const {
    return app_->scene().registry().get<Camera>(entity_);
}

void FlyCamera::update() {
    const Input& input = app_->input();
    if (input.was_pressed(Key::mouse_right) || input.was_released(Key::mouse_right)) {
        app_->lock_cursor(input.is_down(Key::mouse_right));
    }
    constexpr float radians_per_point = 0.003F;
    constexpr float radians_per_second = 2.5F;
    const auto seconds = static_cast<float>(app_->time().delta);
    const vec2 turn =
        input.drag(Key::mouse_right) * (radians_per_point / app_->scale()) +
        vec2(input.axis(Axis::right_x), input.axis(Axis::right_y)) * radians_per_second * seconds;

    Transform& transform = app_->scene().transform(entity_);
    const quat rotation =
        turn == vec2(0) ? transform.pose().rotation : turned(transform.pose().rotation, turn);
    const vec3 level{input.axis(Key::a, Key::d) + input.axis(Axis::left_x), 0,
                     input.axis(Key::w, Key::s) + input.axis(Axis::left_y)};
    const vec3 way = rotation * level + vec3(0, input.axis(Key::q, Key::e), 0);
    if (turn != vec2(0) || way != vec3(0)) {
        const float metres =
            speed * (input.shift() ? 4.0F : 1.0F) * seconds / std::max(glm::length(way), 1.0F);
        transform.set_pose({transform.pose().position + dvec3(way * metres), rotation});
        app_->redraw();
    }
}

} // namespace tessera
