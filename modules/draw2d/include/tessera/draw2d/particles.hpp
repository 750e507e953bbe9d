#pragma once

#include "tessera/draw2d/node.hpp"

#include <random>

namespace tessera {

/// Lengths are pixels in 2D, and metres for billboards. A spread is the most that chance adds or takes.
struct ParticleDesc {
    SpriteFrame frame;
    Blend blend;
    float rate = 100; ///< a second
    std::uint32_t max_count = 10000;
    float life = 1; ///< seconds
    float life_spread = 0;
    vec3 position_spread{0};
    vec3 velocity{0};
    vec3 velocity_spread{0};
    vec3 acceleration{0};
    float spin_spread = 0; ///< radians a second
    float start_size = 8;
    float end_size = 8;
    Color start_color;
    Color end_color{.a = 0};
    std::uint32_t seed = 1;
};

/// An emitter and its particles. As a node it draws them in 2D.
class Particles : public Node2D {
public:
    struct Particle {
        vec3 position;
        vec3 velocity;
        float spin;
        float age;
        float life;
    };

    explicit Particles(ParticleDesc description) : desc(std::move(description)), random_(desc.seed) {}

    /// Adds some at once, as far as max_count allows.
    void burst(std::uint32_t count);
    [[nodiscard]] std::span<const Particle> particles() const { return particles_; }

    /// Adds them to transparent 3D, facing the camera and from far to near. `origin` is the frame's packet's.
    void draw_billboards(RenderQueue& queue, const Viewpoint& viewpoint, const dvec3& origin = dvec3(0));

    ParticleDesc desc;
    vec3 emitter{0}; ///< moving it leaves the particles behind, where moving the node takes them along

protected:
    void on_update(float seconds) override;
    void on_draw(Canvas& canvas) override;

private:
    void emit(float age);
    void advance(Particle& particle, float seconds) const;
    [[nodiscard]] float spread(float most);
    [[nodiscard]] Color color_of(const Particle& particle) const;
    /// A particle's frame, in the plane that it is drawn in.
    [[nodiscard]] Transform2D pose_of(const Particle& particle) const;

    std::minstd_rand random_;
    float owed_ = 0; ///< the fraction of a particle that is due
    std::vector<Particle> particles_;
    std::vector<std::pair<float, std::uint32_t>> by_distance_;
    std::vector<DrawVertex> vertices_;
};

} // namespace tessera
