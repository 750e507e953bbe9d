#include "tessera/assets/mesh.hpp"

#include "mesh/vertices.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tessera {
namespace {

template <typename Vector>
void validate_attribute(std::string_view name, const std::vector<Vector>& values, std::size_t vertex_count) {
    if (!values.empty() && values.size() != vertex_count) {
        throw Error(fmt::format("the mesh has {} positions but {} {}; an attribute needs one value for each "
                                "position, or none",
                                vertex_count, values.size(), name));
    }
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        for (int axis = 0; axis < Vector::length(); ++axis) {
            if (!std::isfinite(values[vertex][axis])) {
                throw Error(fmt::format("the mesh's {}[{}] is not finite", name, vertex));
            }
        }
    }
}

void validate_skin(const MeshData& mesh) {
    const std::size_t entries = mesh.positions.size() * mesh.influences;
    if (mesh.joints.size() != entries || mesh.weights.size() != entries) {
        throw Error(fmt::format(
            "the mesh has {} joints and {} weights; {} positions with {} influences need {} of each",
            mesh.joints.size(), mesh.weights.size(), mesh.positions.size(), mesh.influences, entries));
    }
    constexpr float tolerance = 1e-3F;
    for (std::size_t vertex = 0; entries > 0 && vertex < mesh.positions.size(); ++vertex) {
        const std::span weights = influences_of(mesh, mesh.weights, vertex);
        if (!(std::abs(std::reduce(weights.begin(), weights.end()) - 1) <= tolerance) ||
            std::ranges::min(weights) < 0) {
            throw Error(fmt::format(
                "the weights of the mesh's vertex {} must not be negative, and must add up to 1", vertex));
        }
    }
}

template <typename T>
std::vector<T> gather_influences(const MeshData& mesh, const std::vector<T>& values,
                                 std::span<const std::uint32_t> sources) {
    std::vector<T> result(sources.size() * mesh.influences);
    for (std::size_t index = 0; mesh.influences > 0 && index < sources.size(); ++index) {
        std::ranges::copy(influences_of(mesh, values, sources[index]), &result[index * mesh.influences]);
    }
    return result;
}

} // namespace

void validate(const MeshData& mesh) {
    const std::size_t vertex_count = mesh.positions.size();
    for_each_attribute(mesh, [&](std::string_view name, const auto& values) {
        validate_attribute(name, values, vertex_count);
    });
    validate_skin(mesh);

    const bool indexed = !mesh.indices.empty();
    const std::size_t corners = indexed ? mesh.indices.size() : vertex_count;
    if (corners % corner_count(mesh.topology) != 0) {
        throw Error(fmt::format("the mesh's {} {} do not make whole {}; use a multiple of {}", corners,
                                indexed ? "indices" : "positions",
                                mesh.topology == Topology::lines ? "lines" : "triangles",
                                corner_count(mesh.topology)));
    }
    std::uint32_t largest = 0;
    for (const std::uint32_t index : mesh.indices) { // unlike std::ranges::max, this is vectorised
        largest = std::max(largest, index);
    }
    if (indexed && largest >= vertex_count) {
        throw Error(
            fmt::format("the mesh's index {} is out of range for its {} vertices", largest, vertex_count));
    }
}

Bounds box_around(std::span<const vec3> positions) {
    if (positions.empty()) {
        return {};
    }
    vec3 low = positions[0];
    vec3 high = low;
    for (const vec3& position : positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    return {low, high};
}

Bounds compute_bounds(const MeshData& mesh) {
    return box_around(mesh.positions);
}

void deduplicate_vertices(MeshData& mesh) {
    std::vector<std::uint32_t> firsts = first_equal_vertices(mesh);
    mesh.indices = mesh.indices.empty() ? std::move(firsts) : gather(firsts, mesh.indices);
    remove_unused_vertices(mesh);
}

std::vector<std::uint32_t> sequence(std::size_t count) {
    std::vector<std::uint32_t> values(count);
    std::iota(values.begin(), values.end(), 0U);
    return values;
}

void gather_vertices(MeshData& mesh, std::span<const std::uint32_t> sources) {
    for_each_attribute(mesh, [&](std::string_view, auto& values) {
        if (!values.empty()) {
            values = gather(values, sources);
        }
    });
    mesh.joints = gather_influences(mesh, mesh.joints, sources);
    mesh.weights = gather_influences(mesh, mesh.weights, sources);
}

void clear_tangents(MeshData& mesh) {
    mesh.tangents.clear();
    for (MorphTarget& target : mesh.morph_targets) {
        target.tangents.clear();
    }
}

std::vector<std::uint32_t> first_equal_vertices(const MeshData& mesh) {
    // meshoptimizer hashes the positions, and asks about the other attributes only when those are equal.
    const auto equal = [&](std::uint32_t first, std::uint32_t second) {
        const auto same_influences = [&](const auto& values) {
            return std::ranges::equal(influences_of(mesh, values, first),
                                      influences_of(mesh, values, second));
        };
        bool same = same_influences(mesh.joints) && same_influences(mesh.weights);
        for_each_attribute(mesh, [&](std::string_view, const auto& values) {
            same = same && (values.empty() || values[first] == values[second]);
        });
        return same;
    };
    const std::size_t count = mesh.positions.size();
    std::vector<std::uint32_t> classes(count);
    std::vector<std::uint32_t> firsts;
    firsts.reserve(meshopt_generateVertexRemapCustom(classes.data(), nullptr, count,
                                                     reinterpret_cast<const float*>(mesh.positions.data()),
                                                     count, sizeof(vec3), equal));
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        if (classes[vertex] == firsts.size()) { // classes are numbered as they are met
            firsts.push_back(vertex);
        }
        classes[vertex] = firsts[classes[vertex]];
    }
    return classes;
}

std::vector<std::uint32_t> first_equal_positions(std::span<const vec3> positions) {
    std::vector<std::uint32_t> firsts(positions.size());
    meshopt_generatePositionRemap(firsts.data(), reinterpret_cast<const float*>(positions.data()),
                                  positions.size(), sizeof(vec3));
    return firsts;
}

void remove_unused_vertices(MeshData& mesh) {
    std::vector<std::uint32_t> renumbered(mesh.positions.size(), no_index);
    for (const std::uint32_t vertex : mesh.indices) {
        renumbered[vertex] = 0;
    }
    if (std::ranges::find(renumbered, no_index) == renumbered.end()) {
        return;
    }
    std::vector<std::uint32_t> used = room_for<std::uint32_t>(renumbered.size());
    for (std::uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (renumbered[vertex] != no_index) {
            renumbered[vertex] = static_cast<std::uint32_t>(used.size());
            used.push_back(vertex);
        }
    }
    for (std::uint32_t& vertex : mesh.indices) {
        vertex = renumbered[vertex];
    }
    gather_vertices(mesh, used);
}

} // namespace tessera
