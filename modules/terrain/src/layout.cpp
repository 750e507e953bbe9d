#include "layout.hpp"

namespace tessera::terrain {
namespace {

using namespace voxel;

/// What is loaded stays until it is this much farther, so that walking to and fro loads nothing.
constexpr double slack = 1.12;

ColumnKey parent_of(const ColumnKey& key) {
    return {key.level + 1, key.x >> 1, key.z >> 1};
}

std::array<ColumnKey, 4> children_of(const ColumnKey& key) {
    const ColumnKey first{key.level - 1, 2 * key.x, 2 * key.z};
    return {first, first.beside({1, 0}), first.beside({0, 1}), first.beside({1, 1})};
}

KeySet ancestors_of(const KeySet& keys) {
    KeySet ancestors(keys.size());
    for (ColumnKey key : keys) {
        while (key.level < max_level && ancestors.insert(parent_of(key)).second) {
            key = parent_of(key);
        }
    }
    return ancestors;
}

class Planner {
public:
    Planner(std::span<const dvec3> cameras, const TerrainSettings& settings, const KeySet& ready)
        : cameras_(cameras), settings_(settings), ready_(ready), divided_(ancestors_of(ready)) {
        layout_.shown.reserve(ready.size());
    }

    void cover(const ColumnKey& key) {
        if (!is_in_range(key)) {
            return;
        }
        const bool divides =
            key.level > 0 && distance_to(key) < std::ldexp(settings_.detail_distance, key.level - 1) *
                                                    (divided_.contains(key) ? slack : 1);
        if (divides && (!ready_.contains(key) || are_children_ready(key))) {
            std::ranges::for_each(children_of(key), [&](const ColumnKey& child) { cover(child); });
            return;
        }
        if (!ready_.contains(key)) {
            missing_.emplace_back(distance_to(key), key);
        }
        show_what_is_ready(key);
    }

    [[nodiscard]] Layout finish() {
        std::ranges::sort(missing_);
        for (const auto& [distance, key] : missing_) {
            layout_.missing.push_back(key);
        }
        return std::move(layout_);
    }

private:
    [[nodiscard]] double distance_to(const ColumnKey& key) const {
        const Box box = key.box();
        double nearest = std::numeric_limits<double>::infinity();
        for (const dvec3& camera : cameras_) {
            const dvec3 offset = camera - glm::clamp(camera, dvec3(box.min), dvec3(box.max));
            nearest = std::min(nearest, offset.x * offset.x + offset.z * offset.z);
        }
        return std::sqrt(nearest);
    }

    [[nodiscard]] bool is_in_range(const ColumnKey& key) const {
        const double distance = distance_to(key);
        return distance <= settings_.distance || (distance <= settings_.distance + chunk_side &&
                                                  (ready_.contains(key) || divided_.contains(key)));
    }

    /// Asks for those that are not, and keeps the others.
    bool are_children_ready(const ColumnKey& key) {
        const std::size_t missing_before = missing_.size();
        for (const ColumnKey& child : children_of(key)) {
            if (ready_.contains(child)) {
                layout_.waiting.insert(child);
            } else if (is_in_range(child) && !divided_.contains(child)) {
                missing_.emplace_back(distance_to(child), child);
            }
        }
        return missing_.size() == missing_before;
    }

    void show_what_is_ready(const ColumnKey& key) {
        if (ready_.contains(key)) {
            layout_.shown.insert(key);
        } else if (divided_.contains(key)) {
            std::ranges::for_each(children_of(key),
                                  [&](const ColumnKey& child) { show_what_is_ready(child); });
        }
    }

    std::span<const dvec3> cameras_;
    const TerrainSettings& settings_;
    const KeySet& ready_;
    KeySet divided_;
    std::vector<std::pair<double, ColumnKey>> missing_;
    Layout layout_;
};

} // namespace

std::vector<std::pair<ColumnKey, std::uint8_t>> Layout::find_seams() const {
    const KeySet divided = ancestors_of(shown);
    const auto is_at_another_level = [&](ColumnKey key) {
        if (shown.contains(key) || divided.contains(key)) {
            return divided.contains(key);
        }
        while (key.level < max_level && !shown.contains(key)) {
            key = parent_of(key);
        }
        return shown.contains(key);
    };
    std::vector<std::pair<ColumnKey, std::uint8_t>> seams;
    for (const ColumnKey& key : shown) {
        std::uint8_t& bits = seams.emplace_back(key, 0).second;
        for (std::size_t side = 0; side < sides.size(); ++side) {
            bits |= static_cast<std::uint8_t>(is_at_another_level(key.beside(neighbors_4[side])) ? 1U << side
                                                                                                 : 0);
        }
    }
    return seams;
}

Layout plan_layout(std::span<const dvec3> cameras, const TerrainSettings& settings, const KeySet& ready) {
    const auto cell_at = [](const dvec3& point) {
        return ivec3(glm::clamp(glm::floor(point), dvec3(world_box.min), dvec3(world_box.max)));
    };
    KeySet roots;
    for (const dvec3& camera : cameras) {
        const double reach = settings.distance + chunk_side;
        const Box area =
            Box{cell_at(camera - reach), cell_at(camera + reach) + 1}.coarsened(chunk_shift + max_level);
        for_each_cell(area, [&](ivec3 root) { roots.insert({max_level, root.x, root.z}); });
    }
    Planner planner(cameras, settings, ready);
    for (const ColumnKey& root : roots) {
        planner.cover(root);
    }
    return planner.finish();
}

} // namespace tessera::terrain
