// Playing a model instance's animations, and posing its skins and morph targets.

#include "choice.hpp"
#include "tessera/scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tessera {

void ModelInstance::Track::advance(float seconds) {
    const float duration = clip != nullptr ? clip->duration : 0;
    time += seconds * playback.speed;
    // The very end is still the end, so that seeking to the duration shows the last key.
    const bool wraps = playback.loop && duration > 0 && (time < 0 || time > duration);
    time = wraps ? time - duration * std::floor(time / duration) : std::clamp(time, 0.0F, duration);
}

void ModelInstance::Track::sample_into(ModelPose& pose, const ModelPose& rest) const {
    pose = rest;
    if (clip != nullptr) {
        sample(*clip, time, pose);
    }
}

void ModelInstance::play(const Choice& animation, const Playback& playback) {
    const Animation& clip =
        model_->data.animations[scene::resolve(animation, model_->data.animations, "animation", *model_)];
    for (const Animation::Channel& channel : clip.channels) {
        animated_[channel.node] = animated_[channel.node] || channel.property != Animation::Property::weights;
    }
    start({&clip, playback, playback.speed < 0 ? clip.duration : 0});
}

std::optional<std::uint32_t> ModelInstance::animation() const {
    if (current_.clip == nullptr) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(current_.clip - model_->data.animations.data());
}

void ModelInstance::stop(float fade_seconds) {
    start({.playback = {.fade_seconds = fade_seconds}});
}

void ModelInstance::start(const Track& track) {
    frozen_ = faded_ < 1;
    faded_from_ = pose_;
    previous_ = std::exchange(current_, track);
    faded_ = track.playback.fade_seconds > 0 ? 0 : 1;
    apply_tracks();
}

void ModelInstance::seek(float seconds) {
    current_.time = seconds;
    current_.advance(0);
    faded_ = 1;
    apply_tracks();
}

void ModelInstance::advance(float seconds) {
    const float before = current_.time;
    current_.advance(seconds);
    if (faded_ < 1) {
        previous_.advance(seconds);
        faded_ = std::min(faded_ + seconds / current_.playback.fade_seconds, 1.0F);
    } else if (current_.time == before) {
        return;
    }
    apply_tracks();
}

void ModelInstance::apply_tracks() {
    current_.sample_into(pose_, rest_);
    if (faded_ < 1) {
        if (!frozen_) {
            previous_.sample_into(faded_from_, rest_);
        }
        blend(pose_, faded_from_, 1 - faded_);
    }
    touch();
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (Transform* transform = animated_[node] ? scene_->find_transform(nodes_[node]) : nullptr) {
            transform->set_pose(
                {pose_.nodes[node].position, pose_.nodes[node].rotation, pose_.nodes[node].scale});
        }
    }
}

void ModelInstance::set_morph_weights(const Choice& node, std::span<const float> weights) {
    const ModelData::Node& source =
        model_->data.nodes[scene::resolve(node, model_->data.nodes, "node", *model_)];
    if (weights.size() != source.morph_weights.size()) {
        throw Error(fmt::format("node {:?} has {} morph targets, not {}", source.name,
                                source.morph_weights.size(), weights.size()));
    }
    std::ranges::copy(weights, rest_.weights.begin() + source.first_weight);
    std::ranges::copy(weights, pose_.weights.begin() + source.first_weight);
    touch();
}

/// Moving the root, though to where it is, tells the scene that it has work to do.
void ModelInstance::touch() {
    pose_changed_ = true;
    if (Transform* root = deforms_ ? scene_->find_transform(root_) : nullptr) {
        root->set_pose(root->pose());
    }
}

void ModelInstance::update_geometries() {
    if (!deforms_) {
        return;
    }
    bool changed = std::exchange(pose_changed_, false);
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (const Transform* transform = scene_->find_transform(nodes_[node])) {
            changed = changed || transform->pose() != pose_.nodes[node];
            pose_.nodes[node] = transform->pose();
        }
    }
    if (changed) {
        transforms_.resize(nodes_.size());
        node_transforms(model_->data.nodes, pose_, transforms_);
        for (const Part& part : parts_) {
            if (part.geometry->deforms()) {
                pose_part(part);
            }
        }
    }
}

void ModelInstance::pose_part(const Part& part) {
    const ModelData::Node& node = model_->data.nodes[part.node];
    joints_.clear();
    if (node.skin && part.geometry->joint_count() > 0) {
        const ModelData::Skin& skin = model_->data.skins[*node.skin];
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            joints_.push_back(mat4(transforms_[skin.joints[joint]]) * skin.inverse_bind_matrices[joint]);
        }
        // A mirrored skeleton turns triangles inside out, so the entity does the mirroring, where that is
        // allowed for.
        const vec3 mirror(glm::determinant(mat3(joints_.front())) < 0 ? -1 : 1, 1, 1);
        for (mat4& joint : mirror.x < 0 ? std::span(joints_) : std::span<mat4>()) {
            joint = mat4(compose(dvec3(0), {1, 0, 0, 0}, mirror)) * joint;
        }
        if (Transform* transform = scene_->find_transform(part.entities.front());
            transform != nullptr && transform->pose().scale != mirror) {
            transform->set_scale(mirror);
        }
    }
    part.geometry->set_pose(
        joints_, std::span(pose_.weights).subspan(node.first_weight, part.geometry->morph_target_count()));
}

} // namespace tessera
