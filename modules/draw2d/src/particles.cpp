#include "tessera/draw2d/particles.hpp"

#include "frames.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace tessera {

float Particles::spread(float most) {
    return most * (2 * static_cast<float>(random_()) / static_cast<float>(std::minstd_rand::max()) - 1);
}

/// Exact for a constant acceleration, so the frame rate does not change the paths.
void Particles::advance(Particle& particle, float seconds) const {
    particle.position += (particle.velocity + desc.acceleration * (seconds / 2)) * seconds;
    particle.velocity += desc.acceleration * seconds;
    particle.age += seconds;
}

void Particles::emit(float age) {
    const auto scatter = [&](vec3 most) { return vec3{spread(most.x), spread(most.y), spread(most.z)}; };
    Particle particle{emitter + scatter(desc.position_spread), desc.velocity + scatter(desc.velocity_spread),
                      spread(desc.spin_spread), 0, desc.life + spread(desc.life_spread)};
    advance(particle, age);
    if (particle.age < particle.life && particles_.size() < desc.max_count) {
        particles_.push_back(particle);
    }
}

void Particles::burst(std::uint32_t count) {
    for (std::uint32_t index = 0; index < std::min(count, desc.max_count); ++index) {
        emit(0);
    }
}

void Particles::on_update(float seconds) {
    for (Particle& particle : particles_) {
        advance(particle, seconds);
    }
    std::erase_if(particles_, [](const Particle& particle) { return particle.age >= particle.life; });
    // Each starts as old as it would be by now, so that a long frame does not release a clump.
    owed_ = std::min(owed_ + std::max(desc.rate * seconds, 0.0F), static_cast<float>(desc.max_count));
    const auto due = static_cast<std::uint32_t>(owed_);
    owed_ -= static_cast<float>(due);
    for (std::uint32_t later = due; later-- > 0;) {
        emit((static_cast<float>(later) + owed_) / desc.rate);
    }
}

Color Particles::color_of(const Particle& particle) const {
    return mix(desc.start_color, desc.end_color, particle.age / particle.life);
}

Transform2D Particles::pose_of(const Particle& particle) const {
    const float width = glm::mix(desc.start_size, desc.end_size, particle.age / particle.life);
    return Transform2D::from(vec2(0), particle.spin * particle.age, vec2(width / desc.frame.size.x));
}

void Particles::on_draw(Canvas& canvas) {
    const Transform2D own = canvas.state.transform;
    canvas.state.blend = desc.blend;
    for (const Particle& particle : particles_) {
        Transform2D pose = pose_of(particle);
        pose.origin = particle.position;
        canvas.state.transform = own * pose;
        canvas.sprite(desc.frame, vec2(0), {color_of(particle)});
    }
}

void Particles::draw_billboards(RenderQueue& queue, const Viewpoint& viewpoint, const dvec3& origin) {
    const mat3 axes = glm::mat3_cast(viewpoint.rotation);
    by_distance_.clear();
    for (const Particle& particle : particles_) {
        by_distance_.emplace_back(glm::dot(particle.position, axes[2]), by_distance_.size());
    }
    std::ranges::sort(by_distance_);

    const SpriteFrame& frame = desc.frame;
    const vec2 from = frame.offset - frame.pivot * frame.size;
    const Quad quad{corners_of({from, trimmed_size(frame)}, frame.rotated), frame.source};
    // Half a texel inside, to keep the atlas's other frames out.
    const vec2 texel = 1.0F / (frame.texture ? vec2(frame.texture->size()) : vec2(1));
    const auto uvs = corners_of({(vec2(quad.source.x, quad.source.y) + 0.5F) * texel,
                                 (vec2(quad.source.width, quad.source.height) - 1.0F) * texel});
    vertices_.clear();
    for (const auto& [distance, index] : by_distance_) {
        const Particle& particle = particles_[index];
        const Transform2D pose = pose_of(particle);
        const vec3 center = dvec3(particle.position) - origin;
        const Color color = with_opacity(color_of(particle), opacity);
        for (const std::size_t corner : {0, 1, 2, 0, 2, 3}) {
            const vec2 point = pose * quad.corners[corner];
            vertices_.push_back({center + axes[0] * point.x - axes[1] * point.y, uvs[corner], color});
        }
    }
    queue.add(TrianglesCommand{.vertices = vertices_,
                               .paint = {texture_of(frame), blend_for(frame, desc.blend)},
                               .order = {global_z, true, true}});
}

} // namespace tessera
