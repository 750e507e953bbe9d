#pragma once

#include "tessera/scene/components.hpp"

namespace tessera {

/// One of a model's animations, scenes, cameras or variants: its name, or its position in the file. A name
/// that nothing has but that is a number counts as the position.
using Choice = std::variant<std::uint32_t, std::string>;

struct Playback {
    bool loop = true;
    float speed = 1;
    float fade_seconds = 0; ///< how long the pose takes to pass over from what was playing
};

class Scene;

/// The component on the entity that Scene::add() returns: one placed model, which animates on its own.
/// Animations move the nodes' entities, and skins follow those entities however they were moved.
/// A choice that the model does not have is an error that lists what it has.
class ModelInstance {
public:
    ModelInstance(Scene& scene, Resources& resources, Entity root, Ref<Model> model,
                  const std::optional<Choice>& which_scene);

    [[nodiscard]] const Ref<Model>& model() const { return model_; }
    /// Shows another version of the model under the same root. The nodes get new entities. The scene, the
    /// variant and the animation carry over where the new model has them.
    void replace_model(Resources& resources, Ref<Model> model);
    /// The entity of a node.
    [[nodiscard]] Entity node(const Choice& which) const;
    /// The entity of one of the file's cameras. Its Camera is there but not active.
    [[nodiscard]] Entity camera(const Choice& which) const;

    /// Starts it afresh, even if it is playing: compare with animation() first to let it run on.
    void play(const Choice& animation, const Playback& playback = {});
    /// Returns to the rest pose.
    void stop(float fade_seconds = 0);
    /// Jumps to a time in the current animation, and ends any fade.
    void seek(float seconds);
    [[nodiscard]] float time() const { return current_.time; }
    /// The position in the file of the animation that is playing.
    [[nodiscard]] std::optional<std::uint32_t> animation() const;
    [[nodiscard]] std::optional<std::uint32_t> variant() const { return variant_; }

    /// Replaces a node's rest weights. An animation of them still comes first.
    void set_morph_weights(const Choice& node, std::span<const float> weights);
    /// No variant: the materials that the primitives name themselves.
    void set_variant(const std::optional<Choice>& variant);

    /// Scene calls these for every instance, on all cores.
    void advance(float seconds);
    void update_geometries();

private:
    struct Track {
        const Animation* clip = nullptr; ///< none: the rest pose
        Playback playback;
        float time = 0;

        void advance(float seconds);
        void sample_into(ModelPose& pose, const ModelPose& rest) const;
    };

    /// One primitive of one node, and the entities that draw it.
    struct Part {
        std::uint32_t node = 0;
        std::uint32_t primitive = 0;
        Ref<Geometry> geometry;
        std::vector<Entity> entities;
    };

    void add_components(Resources& resources, std::uint32_t node);
    void add_part(Resources& resources, std::uint32_t node, std::uint32_t primitive);
    void start(const Track& track);
    void apply_tracks();
    void touch();
    void pose_part(const Part& part);

    Scene* scene_;
    Entity root_;
    Ref<Model> model_;
    std::optional<std::uint32_t> shown_scene_;
    std::optional<std::uint32_t> variant_;
    std::vector<Entity> nodes_;
    std::vector<Part> parts_;
    bool deforms_ = false;

    Track current_;
    Track previous_;      ///< while fading
    float faded_ = 1;     ///< from 0 to 1
    bool frozen_ = false; ///< a fade was cut short, so the next one starts from `faded_from_` as it is
    ModelPose rest_;
    ModelPose pose_;
    ModelPose faded_from_;
    std::vector<bool> animated_; ///< by node: whether any clip played so far moves it
    bool pose_changed_ = true;
    std::vector<dmat4> transforms_;
    std::vector<mat4> joints_;
};

} // namespace tessera
