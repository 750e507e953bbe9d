#pragma once

#include "tessera/core/pose.hpp"

#include <span>
#include <string>
#include <vector>

namespace tessera {

/// Everything about a model that animations change.
struct ModelPose {
    std::vector<Pose> nodes;
    std::vector<float> weights; ///< of morph targets; a node's own start at its `first_weight`
};

enum class Interpolation : std::uint8_t { step, linear, cubic };

/// A clip of key frames.
struct Animation {
    enum class Property : std::uint8_t { position, rotation, scale, weights };

    struct Channel {
        std::uint32_t node = 0;
        Property property = Property::position;
        Interpolation interpolation = Interpolation::linear;
        std::uint32_t timeline = 0;
        std::uint32_t first_weight = 0; ///< the node's, if the property is `weights`
        /// A value is x, y, z; or x, y, z, w for a rotation; or a float for each morph target. There is one
        /// for each key, or for cubic keys three: in-tangent, value and out-tangent.
        std::vector<float> values;
    };

    std::string name;
    float duration = 0; ///< seconds from 0 to the last key
    /// The times of keys, in seconds. None is empty or goes backwards. Channels that share one are quickest
    /// to sample when they follow each other.
    std::vector<std::vector<float>> timelines;
    std::vector<Channel> channels;
};

/// Overwrites what the clip animates and leaves the rest, so start from the model's rest pose. Outside its
/// keys a channel holds the nearest one; to loop, wrap `seconds` first. Allocates nothing.
void sample(const Animation& clip, float seconds, ModelPose& pose);

/// Moves `pose` towards another pose of the same model: not at all at an `amount` of 0, and all the way
/// at 1. Rotations take the short path. Allocates nothing.
void blend(ModelPose& pose, const ModelPose& target, float amount);

} // namespace tessera
