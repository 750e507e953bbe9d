#include "clusters/distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace tessera {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float sampling_margin = 1.1F; // the farthest point lies between samples

using Triangle = std::array<vec3, 3>;

float squared(const vec3& vector) {
    return glm::dot(vector, vector);
}

float squared_distance_to_edge(const vec3& from_start, const vec3& edge) {
    const float along =
        glm::dot(from_start, edge) / std::max(squared(edge), std::numeric_limits<float>::min());
    return squared(from_start - edge * std::clamp(along, 0.0F, 1.0F));
}

float squared_distance(const vec3& point, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const vec3 normal = glm::cross(b - a, c - a);
    const auto inside = [&](const vec3& start, const vec3& end) {
        return glm::dot(glm::cross(end - start, point - start), normal) > 0;
    };
    if (inside(a, b) && inside(b, c) && inside(c, a) && squared(normal) > 0) {
        const float height = glm::dot(point - a, normal);
        return height * height / squared(normal);
    }
    return std::min({squared_distance_to_edge(point - a, b - a), squared_distance_to_edge(point - b, c - b),
                     squared_distance_to_edge(point - c, a - c)});
}

/// Eight boxes, laid out by axis so that the compiler tests them together.
struct Boxes {
    static constexpr std::size_t count = 8;
    using Lanes = std::array<float, count>;
    std::array<Lanes, 3> low{};
    std::array<Lanes, 3> high{};

    Boxes() {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis].fill(infinity);
            high[axis].fill(-infinity);
        }
    }

    void include(std::size_t box, const vec3& box_low, const vec3& box_high) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis][box] = std::min(low[axis][box], box_low[axis]);
            high[axis][box] = std::max(high[axis][box], box_high[axis]);
        }
    }

    [[nodiscard]] Lanes squared_distances(const vec3& point) const {
        Lanes sums{};
        for (int axis = 0; axis < 3; ++axis) {
            const float place = point[axis];
            for (std::size_t box = 0; box < count; ++box) {
                const float gap = place - std::min(std::max(place, low[axis][box]), high[axis][box]);
                sums[box] += gap * gap;
            }
        }
        return sums;
    }
};

/// Finds the farthest of many points from a surface. The tree is boxes around runs of 1, 8, 64...
/// triangles in their given order, which needs no sorting. A point is dropped as soon as any triangle is
/// nearer to it than the farthest so far, so most points never need their nearest one.
class FarthestPoint {
public:
    FarthestPoint(std::span<const Triangle> triangles, float squared_at_least)
        : triangles_(triangles), farthest_(squared_at_least) {
        for (std::size_t count = triangles.size(); levels_.empty() || count > 1;
             count = levels_.back().size()) {
            levels_.emplace_back(divide_up(count, Boxes::count));
        }
        for (std::size_t index = 0; index < triangles.size(); ++index) {
            const auto& [a, b, c] = triangles[index];
            const vec3 low = glm::min(a, glm::min(b, c));
            const vec3 high = glm::max(a, glm::max(b, c));
            std::size_t box = index;
            for (std::vector<Boxes>& level : levels_) {
                level[box / Boxes::count].include(box % Boxes::count, low, high);
                box /= Boxes::count;
            }
        }
    }

    void include(const vec3& point) {
        float nearest = squared_distance(point, triangles_[last_]);
        // Outwards from the last point's triangle, since points come in order too.
        std::size_t searched = last_;
        for (std::size_t level = 0; level < levels_.size() && nearest > farthest_; ++level) {
            search(point, level, searched / Boxes::count, searched % Boxes::count, nearest);
            searched /= Boxes::count;
        }
        farthest_ = std::max(farthest_, nearest);
    }

    [[nodiscard]] float squared_farthest() const { return farthest_; }

private:
    void search(const vec3& point, std::size_t level, std::size_t node, std::size_t skipped, float& nearest) {
        const Boxes::Lanes distances = levels_[level][node].squared_distances(point);
        // Only a box within the farthest distance can end the search early, so those go first.
        const float close = farthest_;
        for (const bool close_pass : {true, false}) {
            for (std::size_t box = 0; box < Boxes::count && nearest > close; ++box) {
                if (distances[box] >= nearest || (distances[box] <= close) != close_pass || box == skipped) {
                    continue;
                }
                const std::size_t child = (node * Boxes::count) + box;
                if (level > 0) {
                    search(point, level - 1, child, Boxes::count, nearest);
                } else if (const float distance = squared_distance(point, triangles_[child]);
                           distance < nearest) {
                    nearest = distance;
                    last_ = child;
                }
            }
        }
    }

    std::span<const Triangle> triangles_;
    std::vector<std::vector<Boxes>> levels_; ///< from single triangles up
    std::size_t last_ = 0;
    float farthest_;
};

/// Where a thin part is farthest from whatever holds its ends.
vec3 middle_of_longest_edge(const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    if (squared(b - a) >= std::max(squared(c - b), squared(a - c))) {
        return (a + b) * 0.5F;
    }
    return (squared(c - b) >= squared(a - c) ? b + c : a + c) * 0.5F;
}

} // namespace

float surface_distance(std::span<const vec3> positions, std::span<const std::uint32_t> fine,
                       std::span<const std::uint32_t> coarse) {
    // In a unit box at the origin, fourth powers of lengths stay within a float's range and precision.
    Bounds bounds;
    for (const vec3& position : positions) {
        bounds.include(position);
    }
    const vec3 origin = bounds.center();
    const float scale =
        std::max(static_cast<float>(glm::length(bounds.size())), std::numeric_limits<float>::min());
    const auto triangles_of = [&](std::span<const std::uint32_t> indices) {
        std::vector<Triangle> triangles(indices.size() / 3);
        for (std::size_t corner = 0; corner < indices.size(); ++corner) {
            triangles[corner / 3][corner % 3] = (positions[indices[corner]] - origin) * (1 / scale);
        }
        return triangles;
    };
    const std::vector<Triangle> fine_triangles = triangles_of(fine);
    const std::vector<Triangle> coarse_triangles = triangles_of(coarse);

    std::vector<std::uint8_t> settled(positions.size()); // measured, or on both surfaces
    for (const std::uint32_t vertex : coarse) {
        settled[vertex] = 1;
    }
    constexpr float rounding = 1e-6F;
    FarthestPoint lost(coarse_triangles, rounding * rounding);
    for (std::size_t corner = 0; corner < fine.size(); ++corner) {
        if (std::exchange(settled[fine[corner]], 1) == 0) {
            lost.include(fine_triangles[corner / 3][corner % 3]);
        }
    }
    for (const Triangle& triangle : fine_triangles) {
        lost.include(middle_of_longest_edge(triangle));
    }

    FarthestPoint gained(fine_triangles, lost.squared_farthest());
    for (const Triangle& triangle : coarse_triangles) {
        gained.include((triangle[0] + triangle[1] + triangle[2]) * (1.0F / 3));
        gained.include(middle_of_longest_edge(triangle));
    }
    return std::sqrt(gained.squared_farthest()) * scale * sampling_margin;
}

} // namespace tessera
