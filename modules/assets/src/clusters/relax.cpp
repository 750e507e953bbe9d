#include "clusters/relax.hpp"

#include "mesh/vertices.hpp"

#include <algorithm>

namespace tessera {
namespace {

constexpr int most_rounds = 12;
constexpr std::size_t largest_fan = 24; // larger ones are left alone, which keeps the time linear
constexpr float least_gain = 0.98F;

std::uint32_t next(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

std::uint32_t previous(std::uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

} // namespace

Relaxer::Relaxer(const Patch& patch)
    : patch_(&patch),
      places_(first_equal_positions(patch.positions)),
      normals_(places_.size(), vec3(0)),
      neighbours_(places_.size()),
      fans_(places_.size()) {
    for (std::uint32_t corner = 0; corner < patch.indices.size(); ++corner) {
        const std::uint32_t vertex = patch.indices[corner];
        const std::array others{patch.indices[next(corner)], patch.indices[previous(corner)]};
        normals_[places_[vertex]] += glm::cross(patch.positions[others[0]] - patch.positions[vertex],
                                                patch.positions[others[1]] - patch.positions[vertex]);
        List& neighbours = neighbours_[vertex];
        neighbours.reserve(8);
        for (const std::uint32_t other : others) {
            if (neighbours.size() < largest_fan && std::ranges::find(neighbours, other) == neighbours.end()) {
                neighbours.push_back(other);
            }
        }
    }
    for (vec3& normal : normals_) {
        normal = direction(normal);
    }
}

std::vector<std::uint32_t> Relaxer::relax(std::span<const std::uint32_t> indices) {
    indices_.assign(indices.begin(), indices.end());
    std::ranges::for_each(fans_, &List::clear);
    for (std::uint32_t corner = 0; corner < indices_.size(); ++corner) {
        fans_[place_of(corner)].push_back(corner);
    }
    bool changed = true;
    for (int round = 0; round < most_rounds && changed; ++round) {
        changed = false;
        for (std::uint32_t corner = 0; corner < indices_.size(); ++corner) {
            changed = turn_edge(corner) || changed;
            changed = (fans_[place_of(corner)][0] == corner && slide(place_of(corner))) || changed;
        }
    }
    return indices_;
}

/// A chord sags from a smooth surface by an eighth of this dot product. The power punishes the worst.
float Relaxer::edge_cost(std::uint32_t from, std::uint32_t to) const {
    const float sag =
        glm::dot(normals_[from] - normals_[to], patch_->positions[from] - patch_->positions[to]);
    return sag * sag;
}

bool Relaxer::faces_outwards(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    constexpr float least_cosine = 0.3F;
    const std::vector<vec3>& positions = patch_->positions;
    const vec3 normal = direction(glm::cross(positions[b] - positions[a], positions[c] - positions[a]));
    return std::min({glm::dot(normal, normals_[a]), glm::dot(normal, normals_[b]),
                     glm::dot(normal, normals_[c])}) > least_cosine;
}

/// The corner at which an edge between two places starts, or no_index.
std::uint32_t Relaxer::find_edge(std::uint32_t from, std::uint32_t to) const {
    const auto found =
        std::ranges::find(fans_[from], to, [&](std::uint32_t corner) { return place_of(next(corner)); });
    return found == fans_[from].end() ? no_index : *found;
}

/// The vertex at `place` that an edge of the patch joins to `vertex`, and so is on its side of any seam.
std::uint32_t Relaxer::neighbour_at(std::uint32_t vertex, std::uint32_t place) const {
    const auto found =
        std::ranges::find(neighbours_[vertex], place, [&](std::uint32_t other) { return places_[other]; });
    return found == neighbours_[vertex].end() ? no_index : *found;
}

void Relaxer::set_corner(std::uint32_t corner, std::uint32_t vertex) {
    std::erase(fans_[place_of(corner)], corner);
    indices_[corner] = vertex;
    fans_[place_of(corner)].push_back(corner);
}

bool Relaxer::can_slide(const List& fan, std::uint32_t goal) const {
    return std::ranges::all_of(fan, [&](std::uint32_t corner) {
        const bool on_border = find_edge(place_of(corner), place_of(previous(corner))) == no_index;
        return !on_border && neighbour_at(indices_[corner], goal) != no_index &&
               faces_outwards(goal, place_of(next(corner)), place_of(previous(corner)));
    });
}

bool Relaxer::slide(std::uint32_t place) {
    const List& fan = fans_[place];
    if (fan.size() > largest_fan) {
        return false;
    }
    const auto cost_at = [&](std::uint32_t centre) {
        float cost = 0;
        for (const std::uint32_t corner : fan) {
            cost += edge_cost(centre, place_of(next(corner)));
        }
        return cost;
    };
    std::uint32_t best = place;
    float least = cost_at(place) * least_gain;
    for (const std::uint32_t neighbour : neighbours_[indices_[fan[0]]]) {
        const std::uint32_t goal = places_[neighbour];
        if (const float cost = fans_[goal].empty() ? cost_at(goal) : least;
            cost < least && can_slide(fan, goal)) {
            best = goal;
            least = cost;
        }
    }
    while (best != place && !fan.empty()) {
        set_corner(fan.back(), neighbour_at(indices_[fan.back()], best));
    }
    return best != place;
}

/// Triangles a, b, c and b, a, d become a, d, c and b, c, d.
bool Relaxer::turn_edge(std::uint32_t corner) {
    const std::uint32_t a = place_of(corner);
    const std::uint32_t b = place_of(next(corner));
    const std::uint32_t c = place_of(previous(corner));
    const std::uint32_t twin = a < b && fans_[b].size() <= largest_fan ? find_edge(b, a) : no_index;
    if (twin == no_index || indices_[twin] != indices_[next(corner)] ||
        indices_[next(twin)] != indices_[corner]) {
        return false; // a border or a seam, or left to its twin
    }
    const std::uint32_t d = place_of(previous(twin));
    if (!(edge_cost(c, d) < edge_cost(a, b) * least_gain) || find_edge(c, d) != no_index ||
        find_edge(d, c) != no_index || !faces_outwards(a, d, c) || !faces_outwards(b, c, d)) {
        return false;
    }
    set_corner(next(corner), indices_[previous(twin)]);
    set_corner(next(twin), indices_[previous(corner)]);
    return true;
}

} // namespace tessera
