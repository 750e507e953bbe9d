#include "mesh/vertices.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tessera {
namespace {

constexpr std::size_t items_per_task = 8192;
constexpr vec3 arbitrary_normal{0, 1, 0}; // for vertices that touch no area

/// The corners that meet at each position.
class Fans {
public:
    explicit Fans(const MeshData& mesh)
        : positions_(gather(first_equal_positions(mesh.positions), mesh.indices)),
          starts_(mesh.positions.size() + 1),
          corners_(mesh.indices.size()) {
        for (const std::uint32_t position : positions_) {
            ++starts_[position];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t corner = 0; corner < positions_.size(); ++corner) {
            corners_[--starts_[positions_[corner]]] = corner;
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> around(std::size_t corner) const {
        const std::uint32_t position = positions_[corner];
        return std::span(corners_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
    }

private:
    std::vector<std::uint32_t> positions_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> corners_;
};

vec3 creased_normal(const vec3& own, std::span<const std::uint32_t> fan, std::span<const Face> faces,
                    float least_cosine) {
    // Every corner of a fan looks at the others, so a huge fan is sampled to keep the time linear.
    constexpr std::size_t most_samples = 256;
    vec3 sum(0);
    for (std::size_t index = 0; index < fan.size(); index += divide_up(fan.size(), most_samples)) {
        const Face& face = faces[fan[index] / 3];
        if (glm::dot(own, face.normal) >= least_cosine) {
            sum += face.normal * face.angles[static_cast<int>(fan[index] % 3)];
        }
    }
    return direction(sum, direction(own, arbitrary_normal));
}

void generate_creased_normals(MeshData& mesh, float crease_degrees) {
    constexpr float rounding = 1e-6F; // keeps coplanar faces together at a crease angle of 0
    const float least_cosine = std::cos(glm::radians(crease_degrees)) - rounding;
    const std::vector<Face> faces = compute_faces(mesh);
    const Fans fans(mesh);

    std::vector<vec3> normals(mesh.indices.size());
    parallel_ranges(normals.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t corner = begin; corner < end; ++corner) {
            normals[corner] =
                creased_normal(faces[corner / 3].normal, fans.around(corner), faces, least_cosine);
        }
    });
    gather_vertices(mesh, mesh.indices);
    mesh.indices.clear();
    mesh.normals = std::move(normals);
    deduplicate_vertices(mesh);
}

/// Gives each morph target the change in the normals that its change in the positions causes.
void generate_morph_normals(MeshData& mesh, std::span<const std::uint32_t> groups) {
    if (mesh.morph_targets.empty()) {
        return;
    }
    const std::vector<vec3> at_rest = smooth_normals(mesh, groups);
    for (MorphTarget& target : mesh.morph_targets) {
        if (!target.positions.empty()) {
            MeshData morphed{.positions = mesh.positions, .indices = mesh.indices};
            std::ranges::transform(mesh.positions, target.positions, morphed.positions.begin(), std::plus());
            target.normals = smooth_normals(morphed, groups);
            std::ranges::transform(target.normals, at_rest, target.normals.begin(), std::minus());
        }
    }
}

} // namespace

Face::Face(const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 perpendicular = glm::cross(b - a, c - a);
    const double twice_area = glm::length(perpendicular);
    if (twice_area > 0) {
        const auto angle = [&](double cosine) { // both are scaled by the lengths of the two edges
            return (std::numbers::pi_v<float> / 2) - std::atan(static_cast<float>(cosine / twice_area));
        };
        normal = perpendicular * (1 / twice_area);
        angles.x = angle(glm::dot(b - a, c - a));
        angles.y = angle(glm::dot(a - b, c - b));
        angles.z = std::max(std::numbers::pi_v<float> - angles.x - angles.y, 0.0F);
    }
}

std::vector<Face> compute_faces(const MeshData& mesh) {
    std::vector<Face> faces(mesh.triangle_count());
    parallel_ranges(faces.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t face = begin; face < end; ++face) {
            const std::uint32_t* corners = &mesh.indices[face * 3];
            faces[face] =
                Face(mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]);
        }
    });
    return faces;
}

std::vector<vec3> smooth_normals(const MeshData& mesh, std::span<const std::uint32_t> groups) {
    const std::vector<Face> faces = compute_faces(mesh);
    std::vector<vec3> sums(mesh.positions.size(), vec3(0));
    for (std::size_t corner = 0; corner < faces.size() * 3; ++corner) {
        const Face& face = faces[corner / 3];
        sums[groups[mesh.indices[corner]]] += face.normal * face.angles[static_cast<int>(corner % 3)];
    }
    for (vec3& sum : sums) {
        sum = direction(sum, arbitrary_normal);
    }
    return gather(sums, groups);
}

void repair_normals(MeshData& mesh) {
    std::vector<vec3> computed;
    for (std::size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        vec3& normal = mesh.normals[vertex];
        if (constexpr float rounding = 1e-6F; std::abs(glm::dot(normal, normal) - 1) < rounding) {
            continue;
        }
        normal = direction(normal);
        if (normal == vec3(0)) {
            if (computed.empty()) {
                computed = smooth_normals(mesh, sequence(mesh.positions.size()));
            }
            normal = computed[vertex];
        }
    }
}

void generate_normals(MeshData& mesh, float crease_degrees) {
    if (mesh.topology != Topology::triangles) {
        throw Error("normals can be made only for triangles, not for lines or points");
    }
    for (MorphTarget& target : mesh.morph_targets) {
        target.normals.clear();
    }
    if (mesh.indices.empty()) {
        mesh.indices = sequence(mesh.positions.size());
    }
    if (crease_degrees >= 180) {
        const std::vector<std::uint32_t> groups = first_equal_positions(mesh.positions);
        mesh.normals = smooth_normals(mesh, groups);
        generate_morph_normals(mesh, groups);
    } else {
        generate_creased_normals(mesh, crease_degrees);
        generate_morph_normals(mesh, sequence(mesh.positions.size()));
    }
}

} // namespace tessera
