#include "tessera/voxel/queries.hpp"

#include "tessera/core/error.hpp"

namespace tessera::voxel {
namespace {

/// Boxes this close to a block touch it and no more. It is far above rounding, even at the world's edge.
constexpr double skin = 1e-5;
constexpr double max_reach = 65536;

bool is_finite(const dvec3& vector) {
    return std::isfinite(vector.x + vector.y + vector.z);
}

/// A little beyond the world there is only air, so far points stop there.
ivec3 cell_at(const dvec3& point) {
    return glm::clamp(glm::floor(point), dvec3(world_box.min - 1), dvec3(world_box.max));
}

Box cells_in(const Bounds& box) {
    return {cell_at(box.min + skin), cell_at(box.max - skin) + 1};
}

bool any_solid(const World& world, const Box& cells) {
    bool found = false;
    for_each_cell(cells.intersection(world_box),
                  [&](ivec3 cell) { found = found || world.blocks().traits(world.get(cell)).solid; });
    return found;
}

void check_box(const Bounds& box, const dvec3& motion) {
    if (box.empty() || !is_finite(box.size()) || !(glm::length(motion) <= max_reach) ||
        cells_in(box).volume() > max_edit_volume) {
        throw Error("a box to collide must be finite and not empty, and move by at most 65,536 blocks");
    }
}

/// Tests the layers of cells that the leading face enters, one after the other.
double free_distance(const World& world, const Bounds& box, int axis, double wanted) {
    const int step = wanted > 0 ? 1 : -1;
    const double front = wanted > 0 ? box.max[axis] : box.min[axis];
    Box layer = cells_in(box);
    const double first_wall = wanted > 0 ? std::ceil(front - skin) : std::floor(front + skin);
    for (int passed = 0; (first_wall + passed - front) * step < wanted * step; passed += step) {
        const double wall = first_wall + passed;
        layer.min[axis] = cell_at(dvec3(wall + 0.5 * step))[axis];
        layer.max[axis] = layer.min[axis] + 1;
        if (any_solid(world, layer)) {
            return wall - front;
        }
    }
    return wanted;
}

} // namespace

// Amanatides and Woo 1987, "A Fast Voxel Traversal Algorithm for Ray Tracing".
std::optional<RayHit> cast_ray(const World& world, const dvec3& origin, const dvec3& direction,
                               double reach) {
    const dvec3 unit = glm::normalize(direction);
    if (!is_finite(origin) || !is_finite(unit) || !(reach <= max_reach)) {
        throw Error("a ray needs a finite origin, a direction, and a reach of at most 65,536 blocks");
    }
    if (glm::clamp(origin, dvec3(world_box.min) - reach - 1.0, dvec3(world_box.max) + reach) != origin) {
        return std::nullopt;
    }
    const ivec3 step = glm::sign(unit);
    for (RayHit hit{.position = glm::floor(origin)}; hit.distance <= reach;) {
        hit.block = world.get(hit.position);
        if (world.blocks().traits(hit.block).solid) {
            return hit;
        }
        hit.distance = std::numeric_limits<double>::infinity();
        for (int axis = 0; axis < 3; ++axis) {
            const double distance =
                (hit.position[axis] + (step[axis] > 0 ? 1 : 0) - origin[axis]) / unit[axis];
            if (step[axis] != 0 && distance < hit.distance) {
                hit.distance = distance;
                hit.normal = ivec3(0);
                hit.normal[axis] = -step[axis];
            }
        }
        hit.position -= hit.normal;
    }
    return std::nullopt;
}

bool overlaps_solid(const World& world, const Bounds& box) {
    check_box(box, dvec3(0));
    return any_solid(world, cells_in(box));
}

Slide slide_box(const World& world, const Bounds& box, const dvec3& motion) {
    check_box(box, motion);
    Slide slide;
    for (const int axis : {1, 0, 2}) {
        if (motion[axis] != 0) {
            slide.moved[axis] =
                free_distance(world, {box.min + slide.moved, box.max + slide.moved}, axis, motion[axis]);
            slide.blocked[axis] = slide.moved[axis] != motion[axis];
        }
    }
    return slide;
}

} // namespace tessera::voxel
