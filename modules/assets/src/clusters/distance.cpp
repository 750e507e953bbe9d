#include "clusters/distance.hpp"

#include <algorithm>
#include <array>
#include <bit>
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
    const float area = squared(normal);
    float nearest = infinity; // the nearest point is on an edge that the point is outside of, if there is any
    const auto try_edge = [&](const vec3& from_start, const vec3& edge) {
        if (area == 0 || glm::dot(glm::cross(edge, from_start), normal) <= 0) {
            nearest = std::min(nearest, squared_distance_to_edge(from_start, edge));
        }
    };
    try_edge(point - a, b - a);
    try_edge(point - b, c - b);
    try_edge(point - c, a - c);
    const float height = glm::dot(point - a, normal);
    return nearest < infinity ? nearest : height * height / area;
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

    void set(std::size_t box, const vec3& box_low, const vec3& box_high) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis][box] = box_low[axis];
            high[axis][box] = box_high[axis];
        }
    }

    void enclose(std::size_t box, const Boxes& children) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis][box] = std::ranges::min(children.low[axis]);
            high[axis][box] = std::ranges::max(children.high[axis]);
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
            levels_[0][index / Boxes::count].set(index % Boxes::count, glm::min(a, glm::min(b, c)),
                                                 glm::max(a, glm::max(b, c)));
        }
        for (std::size_t level = 1; level < levels_.size(); ++level) {
            for (std::size_t index = 0; index < levels_[level - 1].size(); ++index) {
                levels_[level][index / Boxes::count].enclose(index % Boxes::count, levels_[level - 1][index]);
            }
        }
    }

    /// Returns a triangle no farther from the point than the farthest distance. The search starts at `hint`.
    std::size_t include(const vec3& point, std::size_t hint) {
        last_ = hint;
        float nearest = squared_distance(point, triangles_[last_]);
        // Outwards from the hint, since triangles come in order.
        std::size_t searched = last_;
        for (std::size_t level = 0; level < levels_.size() && nearest > farthest_; ++level) {
            search(point, level, searched / Boxes::count, searched % Boxes::count, nearest);
            searched /= Boxes::count;
        }
        farthest_ = std::max(farthest_, nearest);
        return last_;
    }

    [[nodiscard]] float squared_farthest() const { return farthest_; }

private:
    void search(const vec3& point, std::size_t level, std::size_t node, std::size_t skipped, float& nearest) {
        const Boxes::Lanes distances = levels_[level][node].squared_distances(point);
        // Only a box within the farthest distance can end the search early, so those go first. Masks spare
        // a branch for each box, which could not be predicted.
        unsigned close = 0;
        unsigned possible = 0;
        for (unsigned box = 0; box < Boxes::count; ++box) {
            close |= unsigned{distances[box] <= farthest_} << box;
            possible |= unsigned{distances[box] < nearest} << box;
        }
        possible &= ~(1U << skipped);
        for (unsigned queue = (possible & close) | ((possible & ~close) << Boxes::count);
             queue != 0 && nearest > farthest_; queue &= queue - 1) {
            const std::size_t box = std::countr_zero(queue) % Boxes::count;
            const std::size_t child = (node * Boxes::count) + box;
            if (distances[box] >= nearest) {
                continue;
            }
            if (level > 0) {
                search(point, level - 1, child, Boxes::count, nearest);
            } else if (const float distance = squared_distance(point, triangles_[child]);
                       distance < nearest) {
                nearest = distance;
                last_ = child;
            }
        }
    }

    std::span<const Triangle> triangles_;
    std::vector<std::vector<Boxes>> levels_; ///< from single triangles up
    std::size_t last_ = 0;
    float farthest_;
};

/// Its middle is where a thin part is farthest from whatever holds its ends. Returns its first corner.
std::size_t longest_edge(const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    if (squared(b - a) >= std::max(squared(c - b), squared(a - c))) {
        return 0;
    }
    return squared(c - b) >= squared(a - c) ? 1 : 2;
}

/// Tells whether an edge was met lately, as the two triangles that share it are seldom far apart in a list.
class RecentEdges {
public:
    bool is_new(std::uint32_t first, std::uint32_t second) {
        const std::uint64_t edge = (std::uint64_t{std::min(first, second)} << 32U) | std::max(first, second);
        return std::exchange(edges_[((first + second) * 31 + (first ^ second)) % edges_.size()], edge) !=
               edge;
    }

private:
    std::array<std::uint64_t, 1024> edges_{};
};

/// The squared distance from the fine surface to the coarse one.
float farthest_lost(std::span<const std::uint32_t> fine, std::span<const Triangle> fine_triangles,
                    std::span<const std::uint32_t> coarse, std::span<const Triangle> coarse_triangles,
                    std::size_t vertex_count) {
    constexpr float rounding = 1e-6F;
    FarthestPoint lost(coarse_triangles, rounding * rounding);
    constexpr std::size_t unknown = ~std::size_t{0};
    std::vector<std::size_t> near(vertex_count, unknown); // a coarse triangle that is near enough
    for (std::size_t corner = 0; corner < coarse.size(); ++corner) {
        near[coarse[corner]] = corner / 3;
    }
    std::size_t hint = 0;
    for (std::size_t corner = 0; corner < fine.size(); ++corner) {
        std::size_t& triangle = near[fine[corner]];
        hint = triangle =
            triangle == unknown ? lost.include(fine_triangles[corner / 3][corner % 3], hint) : triangle;
    }
    RecentEdges edges;
    for (std::size_t index = 0; index < fine_triangles.size(); ++index) {
        const Triangle& triangle = fine_triangles[index];
        const std::size_t start = longest_edge(triangle);
        const std::size_t end = (start + 1) % 3;
        const std::uint32_t first = fine[(index * 3) + start];
        const std::uint32_t second = fine[(index * 3) + end];
        // A triangle is convex: if it is near both ends of an edge, it is near all of it.
        if (near[first] != near[second] && edges.is_new(first, second)) {
            lost.include((triangle[start] + triangle[end]) * 0.5F, near[first]);
        }
    }
    return lost.squared_farthest();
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

    FarthestPoint gained(fine_triangles,
                         farthest_lost(fine, fine_triangles, coarse, coarse_triangles, positions.size()));
    std::vector<std::size_t> touching(positions.size()); // for each vertex, a fine triangle
    for (std::size_t corner = 0; corner < fine.size(); ++corner) {
        touching[fine[corner]] = corner / 3;
    }
    RecentEdges edges;
    for (std::size_t index = 0; index < coarse_triangles.size(); ++index) {
        const Triangle& triangle = coarse_triangles[index];
        const std::size_t start = longest_edge(triangle);
        const std::size_t end = (start + 1) % 3;
        const std::uint32_t first = coarse[(index * 3) + start];
        const std::size_t hint =
            gained.include((triangle[0] + triangle[1] + triangle[2]) * (1.0F / 3), touching[first]);
        if (edges.is_new(first, coarse[(index * 3) + end])) {
            gained.include((triangle[start] + triangle[end]) * 0.5F, hint);
        }
    }
    return std::sqrt(gained.squared_farthest()) * scale * sampling_margin;
}

} // namespace tessera
