#pragma once

#include "resources/geometry_pool.hpp"

namespace tessera::render {

struct Store;

/// A geometry's rest data, skin and morph targets in the pool, which all its posed copies share.
class Rig {
public:
    Rig(GeometryPool& pool, PackedGeometry packed);
    ~Rig() { pool_.remove(index); }
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    const RigData data;
    const std::uint32_t index;

private:
    GeometryPool& pool_;
};

/// The pose of one copy. Its owner keeps the store alive.
class Posed {
public:
    Posed(Store& store, std::shared_ptr<const Rig> rig, std::uint32_t geometry);
    ~Posed();
    Posed(const Posed&) = delete;
    Posed& operator=(const Posed&) = delete;

    [[nodiscard]] const std::shared_ptr<const Rig>& rig() const { return rig_; }
    /// Touches nothing that another Posed does.
    void set(std::span<const mat4> joints, std::span<const float> weights);

    /// Gives the pool the bounds of all new poses. This comes before anything is measured or uploaded.
    static void update_bounds(Store& store);
    /// Adds the passes that apply all new poses. This comes after the pool's uploads.
    static void add_passes(Store& store);

private:
    enum class State : std::uint8_t { applied, changed, measured };

    Store& store_;
    std::shared_ptr<const Rig> rig_;
    std::uint32_t geometry_;
    std::size_t place_; ///< in the store's list
    State state_ = State::applied;
    std::vector<shader::Joint> joints_;
    std::vector<shader::ActiveMorph> morphs_;
    Bounds bounds_;
    float scale_ = 1;
};

} // namespace tessera::render
