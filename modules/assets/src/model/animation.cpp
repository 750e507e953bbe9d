// The formulas are those of appendix C of the glTF 2.0 specification.

#include "tessera/assets/animation.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tessera {
namespace {

/// Where a time falls among keys. On a key, and outside them all, both keys are the same.
struct Interval {
    std::size_t first = 0;
    std::size_t second = 0;
    float fraction = 0;
    float seconds = 0; ///< between the two keys
};

Interval locate(std::span<const float> times, float seconds) {
    if (!(seconds >= times.front())) {
        return {};
    }
    const std::size_t next = std::ranges::upper_bound(times, seconds) - times.begin();
    if (next == times.size() || times[next - 1] == seconds) {
        return {next - 1, next - 1};
    }
    const float length = times[next] - times[next - 1];
    return {next - 1, next, (seconds - times[next - 1]) / length, length};
}

quat unit_rotation(const vec4& xyzw) {
    const float length = glm::length(xyzw);
    const vec4 unit = length > 0 ? xyzw * (1 / length) : vec4(0, 0, 0, 1);
    return {unit.w, unit.x, unit.y, unit.z};
}

/// Spherical, on the short path. The result is still to be normalised.
vec4 mix_rotations(const vec4& from, const vec4& to, float fraction) {
    constexpr float nearly_straight = 0.9995F; // from here a chord strays by about a millionth of a radian
    const float cosine = glm::dot(from, to);
    const vec4 near_to = cosine < 0 ? -to : to;
    if (std::abs(cosine) > nearly_straight) {
        return glm::mix(from, near_to, fraction);
    }
    const float angle = std::acos(std::abs(cosine));
    return from * std::sin(angle * (1 - fraction)) + near_to * std::sin(angle * fraction);
}

/// `values` starts at the wanted part of a channel's first value, and its values are `width` floats apart.
template <typename Value>
Value interpolate(Interpolation interpolation, const float* values, std::size_t width, const Interval& at) {
    const auto value = [&](std::size_t index) {
        Value result;
        std::memcpy(&result, values + (index * width), sizeof(result));
        return result;
    };
    const float t = at.fraction;
    if (interpolation == Interpolation::cubic) {
        const float rest = 1 - t;
        const Value leaving = value((at.first * 3) + 2);
        const Value arriving = value(at.second * 3);
        return glm::mix(value((at.first * 3) + 1), value((at.second * 3) + 1), t * t * (3 - (2 * t))) +
               ((leaving * rest - arriving * t) * (at.seconds * t * rest));
    }
    if (interpolation == Interpolation::step) {
        return value(at.first);
    }
    if constexpr (std::is_same_v<Value, vec4>) {
        return mix_rotations(value(at.first), value(at.second), t);
    } else {
        return glm::mix(value(at.first), value(at.second), t);
    }
}

/// Returns false, with nothing done, if the channel fits neither its keys nor the pose.
bool apply(const Animation::Channel& channel, std::size_t keys, const Interval& at, ModelPose& pose) {
    using enum Animation::Property;
    const std::size_t count = channel.interpolation == Interpolation::cubic ? keys * 3 : keys;
    const float* values = channel.values.data();
    if (channel.property == weights) {
        const std::size_t width = channel.values.size() / count;
        if (channel.first_weight + width > pose.weights.size()) {
            return false;
        }
        for (std::size_t target = 0; target < width; ++target) {
            pose.weights[channel.first_weight + target] =
                interpolate<float>(channel.interpolation, values + target, width, at);
        }
        return true;
    }
    if (channel.node >= pose.nodes.size() ||
        channel.values.size() != count * (channel.property == rotation ? 4 : 3)) {
        return false;
    }
    Pose& node = pose.nodes[channel.node];
    if (channel.property == rotation) {
        node.rotation = unit_rotation(interpolate<vec4>(channel.interpolation, values, 4, at));
    } else if (channel.property == position) {
        node.position = interpolate<vec3>(channel.interpolation, values, 3, at);
    } else {
        node.scale = interpolate<vec3>(channel.interpolation, values, 3, at);
    }
    return true;
}

} // namespace

void sample(const Animation& clip, float seconds, ModelPose& pose) {
    const std::vector<float>* times = nullptr;
    Interval at;
    for (const Animation::Channel& channel : clip.channels) {
        const bool timed =
            channel.timeline < clip.timelines.size() && !clip.timelines[channel.timeline].empty();
        if (timed && times != &clip.timelines[channel.timeline]) {
            times = &clip.timelines[channel.timeline];
            at = locate(*times, seconds);
        }
        if (!timed || !apply(channel, times->size(), at, pose)) {
            throw Error(
                fmt::format("animation \"{}\": the channel of node {} does not fit its timeline or the "
                            "pose; start from the rest pose of the clip's own model",
                            clip.name, channel.node));
        }
    }
}

void blend(ModelPose& pose, const ModelPose& target, float amount) {
    if (pose.nodes.size() != target.nodes.size() || pose.weights.size() != target.weights.size()) {
        throw Error("only poses of the same model can be blended");
    }
    const auto xyzw = [](const quat& value) { return vec4(value.x, value.y, value.z, value.w); };
    for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
        Pose& node = pose.nodes[index];
        const Pose& goal = target.nodes[index];
        node.position = glm::mix(node.position, goal.position, double{amount});
        node.rotation = unit_rotation(mix_rotations(xyzw(node.rotation), xyzw(goal.rotation), amount));
        node.scale = glm::mix(node.scale, goal.scale, amount);
    }
    for (std::size_t index = 0; index < pose.weights.size(); ++index) {
        pose.weights[index] = glm::mix(pose.weights[index], target.weights[index], amount);
    }
}

} // namespace tessera
