#include "player.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::sandbox {
namespace {

// In blocks and seconds.
constexpr double eye_height = 1.62;
constexpr double body_height = 1.8;
constexpr double body_radius = 0.3;
constexpr double gravity = 28;
constexpr double jump_speed = 8.6;
constexpr double top_falling_speed = 60;
constexpr double walking_speed = 4.6;
constexpr double swimming_speed = 3;
constexpr double flying_speed = 14;

} // namespace

bool is_in_liquid(const voxel::World& world, const dvec3& point) {
    const voxel::BlockId block = world.get(glm::floor(point));
    return block != voxel::air && !world.blocks().traits(block).solid;
}

Player Player::spawn(const voxel::World& world) {
    constexpr double top = voxel::world_box.max.y;
    Player player;
    for (int step = 0; step < 256; ++step) {
        const dvec3 above(step % 16 * 3 + 0.5, top, std::floor(step / 16.0) * 3 + 0.5);
        const std::optional<voxel::RayHit> ground =
            voxel::cast_ray(world, above, {0, -1, 0}, voxel::world_box.size().y);
        player.eye = {above.x, (ground ? ground->position.y + 1 : 0) + eye_height, above.z};
        const bool has_a_view = !voxel::cast_ray(world, player.eye, player.forward(), 12);
        if (ground && world.blocks().traits(ground->block).opaque() && has_a_view &&
            !is_in_liquid(world, player.eye)) {
            break;
        }
    }
    return player;
}

void Player::turn(vec2 radians) {
    yaw -= radians.x;
    pitch = std::clamp(pitch - radians.y, glm::radians(-90.0), glm::radians(90.0));
}

void Player::look_at(const dvec3& target) {
    const dvec3 offset = target - eye;
    yaw = offset.x == 0 && offset.z == 0 ? 0 : std::atan2(-offset.x, -offset.z);
    pitch = std::atan2(offset.y, std::hypot(offset.x, offset.z));
}

Pose Player::pose() const {
    return {eye, quat(vec3(pitch, yaw, 0))};
}

Bounds Player::body() const {
    return {eye - dvec3(body_radius, eye_height, body_radius),
            eye + dvec3(body_radius, body_height - eye_height, body_radius)};
}

dvec3 Player::steering(const Input& input) const {
    const dvec3 wish(input.axis(Key::a, Key::d), 0, input.axis(Key::w, Key::s));
    return glm::dquat(dvec3(0, yaw, 0)) * (wish / std::max(glm::length(wish), 1.0));
}

void Player::move(const voxel::World& world, const Input& input, double seconds) {
    const bool swimming = !flying && is_in_liquid(world, eye - dvec3(0, 1, 0));
    const double rise = input.axis(Key::left_shift, Key::space);
    const double haste = input.control() ? (flying ? 7 : 1.5) : 1;
    dvec3 wanted = steering(input) * haste * (swimming ? swimming_speed : walking_speed);
    if (flying) {
        wanted = (steering(input) + dvec3(0, rise, 0)) * haste * flying_speed;
    } else if (swimming) {
        wanted.y = rise * swimming_speed - 0.6;
    }

    const double falling = std::max(velocity_.y - gravity * seconds, -top_falling_speed);
    const double grip = on_ground_ ? 14 : 6;
    velocity_ = glm::mix(wanted, velocity_, std::exp(-grip * seconds));
    const bool jumps = !flying && input.is_down(Key::space) && (on_ground_ || (swimming && against_wall_));
    if (jumps || !(flying || swimming)) {
        velocity_.y = jumps ? jump_speed : falling;
    }

    const voxel::Slide slide = voxel::slide_box(world, body(), velocity_ * seconds);
    eye += slide.moved;
    on_ground_ = slide.blocked.y && velocity_.y < 0;
    against_wall_ = slide.blocked.x || slide.blocked.z;
    velocity_ = glm::mix(velocity_, dvec3(0), slide.blocked);
    if (!flying && eye.y < voxel::world_box.min.y - top_falling_speed) {
        *this = spawn(world);
    }
}

} // namespace tessera::sandbox
