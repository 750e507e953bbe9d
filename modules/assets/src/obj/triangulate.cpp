#include "obj/triangulate.hpp"

#include "tessera/core/error.hpp"

#include <algorithm>

namespace tessera::obj {
namespace {

using glm::dvec2;

/// Twice the area; positive if counter-clockwise.
double turn(const dvec2& a, const dvec2& b, const dvec2& c) {
    return ((b.x - a.x) * (c.y - a.y)) - ((b.y - a.y) * (c.x - a.x));
}

/// Cuts off one convex corner after another, as long as no other corner lies in the triangle.
class EarClipper {
public:
    explicit EarClipper(std::pmr::memory_resource* memory) : ring_(memory), concave_(memory) {}

    /// `corners` starts with the polygon's `count` corners, and ends up holding its triangles.
    void clip(std::span<Corner> corners, std::size_t count, std::span<const vec3> positions) {
        build_ring(corners.first(count), positions);
        auto output = corners.begin();
        std::size_t at = 1;
        std::size_t misses = 0;
        for (std::size_t left = count; left >= 3;) {
            if (constexpr std::size_t most_steps_a_corner = 8192; steps_ > most_steps_a_corner * count) {
                throw Error("a polygon is too intricate to split into triangles; triangulate it beforehand");
            }
            const Point& point = ring_[at];
            // A whole round with no ear means that the outline crosses itself. The rest is cut blindly.
            const bool stuck = misses >= count;
            if (left > 3 && !stuck && !is_ear(point)) {
                ++misses;
                at = point.next;
                continue;
            }
            for (const std::size_t corner : {point.previous, at, point.next}) {
                *output++ = ring_[corner].corner;
            }
            ring_[point.previous].next = point.next;
            ring_[point.next].previous = point.previous;
            ring_[at].blocks = false;
            for (const std::size_t neighbour : {point.previous, point.next}) {
                ring_[neighbour].blocks = ring_[neighbour].blocks && !is_convex(ring_[neighbour]);
            }
            misses = stuck ? misses : 0;
            at = point.next;
            --left;
        }
    }

private:
    struct Point {
        Corner corner;
        dvec2 place;
        std::size_t previous;
        std::size_t next;
        bool blocks = false; ///< it is concave and not yet cut off, so it may lie inside an ear
    };

    static double x_of(const Point* point) { return point->place.x; }

    /// Flattens the polygon along the axis nearest to its normal, so that it runs counter-clockwise.
    void build_ring(std::span<const Corner> corners, std::span<const vec3> positions) {
        const std::size_t count = corners.size();
        const auto offset = [&](std::size_t corner) {
            return dvec3(positions[corners[corner].position]) - dvec3(positions[corners[0].position]);
        };
        dvec3 normal(0);
        for (std::size_t corner = 2; corner < count; ++corner) {
            normal += glm::cross(offset(corner - 1), offset(corner));
        }
        const dvec3 size = glm::abs(normal);
        const int longer = size.x >= size.y ? 0 : 1;
        const int axis = size[longer] >= size.z ? longer : 2;

        steps_ = 0;
        ring_.clear();
        ring_.reserve(count);
        for (std::size_t corner = 0; corner < count; ++corner) {
            const dvec3 place = offset(corner);
            ring_.push_back({corners[corner],
                             {place[(axis + 1) % 3], place[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)},
                             (corner == 0 ? count : corner) - 1,
                             corner + 1 == count ? 0 : corner + 1});
        }
        concave_.clear();
        concave_.reserve(count);
        for (std::size_t corner = 0; corner < count; ++corner) {
            if (!is_convex(ring_[corner])) {
                ring_[corner].blocks = true;
                concave_.push_back(&ring_[corner]);
            }
        }
        std::ranges::sort(concave_, {}, x_of);
    }

    [[nodiscard]] bool is_convex(const Point& point) const {
        return turn(ring_[point.previous].place, point.place, ring_[point.next].place) > 0;
    }

    [[nodiscard]] bool is_ear(const Point& point) {
        const dvec2& a = ring_[point.previous].place;
        const dvec2& b = point.place;
        const dvec2& c = ring_[point.next].place;
        if (a == b || b == c) {
            return true; // a repeated corner costs nothing to cut
        }
        ++steps_;
        if (!is_convex(point)) {
            return false;
        }
        const auto [left, right] = std::minmax({a.x, b.x, c.x});
        const auto first = std::ranges::lower_bound(concave_, left, {}, x_of);
        return std::none_of(first, std::ranges::upper_bound(first, concave_.end(), right, {}, x_of),
                            [&](const Point* other) {
                                ++steps_;
                                // An outline that reaches a hole by a slit passes the slit's ends twice.
                                const dvec2& place = other->place;
                                return other->blocks && turn(a, b, place) >= 0 && turn(b, c, place) >= 0 &&
                                       turn(c, a, place) >= 0 && place != a && place != b && place != c;
                            });
    }

    std::pmr::vector<Point> ring_;
    std::pmr::vector<const Point*> concave_; ///< those that ever blocked, from left to right
    std::size_t steps_ = 0;
};

} // namespace

void triangulate(std::span<const Polygon> polygons, std::span<const vec3> positions,
                 std::span<Corner> corners, std::pmr::memory_resource* memory) {
    EarClipper clipper(memory);
    for (const Polygon& polygon : polygons) {
        clipper.clip(corners.subspan(polygon.first_corner), polygon.corner_count, positions);
    }
}

} // namespace tessera::obj
