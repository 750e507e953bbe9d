// The hierarchy is that of Karis et al., "Nanite: A Deep Dive" (2021): neighbouring clusters are grouped,
// simplified with the group's border held still, and split again. The next groups have other borders.

#include "tessera/assets/clusters.hpp"

#include "clusters/distance.hpp"
#include "clusters/patch.hpp"
#include "clusters/relax.hpp"
#include "clusters/simplify.hpp"
#include "mesh/vertices.hpp"
#include "tessera/core/parallel.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <utility>

namespace tessera {
namespace {

constexpr std::size_t clusters_per_group = 16;
constexpr std::size_t clusters_in_last_group = 40;
constexpr std::size_t fewest_triangles_to_halve = 32;

/// Following the surface is a quarter of the work, and a mesh as dense as a scan gains little from it.
Split split_for(const MeshData& mesh) {
    return mesh.triangle_count() > 1'000'000 ? Split::by_place : Split::by_surface;
}

/// Indices of clusters.
using Group = std::vector<std::uint32_t>;

class Hierarchy {
public:
    /// `result` holds the original triangles, and gets the other levels.
    Hierarchy(const MeshData& mesh, ClusteredMesh& result)
        : mesh_(&mesh),
          result_(&result),
          probes_(make_probes(mesh)),
          roots_(sequence(result.clusters.size())) {}

    void build() {
        if (roots_.size() > clusters_in_last_group) {
            positions_ = first_equal_positions(mesh_->positions);
        }
        while (roots_.size() > clusters_in_last_group) {
            if (!add_level_of_groups()) {
                return;
            }
        }
        add_levels_of_whole_mesh();
    }

private:
    /// Returns whether enough was gained to go on.
    bool add_level_of_groups() {
        const std::vector<Group> groups = partition_roots();
        const std::vector<std::uint8_t> borders = find_borders(groups);
        std::vector<ClusteredMesh> parts(groups.size());
        parallel_for(groups.size(),
                     [&](std::size_t index) { parts[index] = coarsen(groups[index], borders); });

        const std::size_t roots_before = roots_.size();
        replace_roots(groups, parts);
        return roots_.size() * 10 < roots_before * 9;
    }

    /// Within groups each level's distance from the last is added to the error, which overstates it up to
    /// twice. Once one group holds everything, all further levels are measured against that same surface.
    void add_levels_of_whole_mesh() {
        const Patch patch = make_patch(*mesh_, indices_of(roots_));
        const float base_error = enclose(roots_).error;
        const std::vector<std::uint8_t> unlocked(patch.vertices.size());
        Relaxer relaxer(patch);
        std::vector<std::uint32_t> indices = patch.indices;
        while (indices.size() >= fewest_triangles_to_halve * 3) {
            std::optional<Simplified> simplified = simplify(*mesh_, probes_, patch, indices, unlocked);
            if (!simplified) {
                return;
            }
            const float distance = relax_if_closer(patch, relaxer, *simplified);
            const std::array groups{roots_};
            const std::array parts{replacement(roots_, patch, *simplified, base_error + distance)};
            replace_roots(groups, parts);
            indices = std::move(simplified->indices);
        }
    }

    /// Returns how far the triangles then lie from the patch.
    float relax_if_closer(const Patch& patch, Relaxer& relaxer, Simplified& simplified) const {
        const float distance = distance_in_any_pose(patch, simplified.indices);
        // Vertices need unused ones to slide to, and those that paint the surface must stay. Nothing is
        // gained where shading or textures decide the error.
        if (simplified.indices.size() * 3 > patch.indices.size() || !mesh_->colors.empty() ||
            distance <= simplified.appearance_error) {
            return distance;
        }
        std::vector<std::uint32_t> relaxed = relaxer.relax(simplified.indices);
        const float closer = distance_in_any_pose(patch, relaxed);
        if (closer < distance) {
            // Both errors come from interpolating across the largest triangles, so they shrink together.
            simplified = {std::move(relaxed), simplified.appearance_error * closer / distance};
        }
        return std::min(closer, distance);
    }

    /// The clusters that replace a group, or none if it cannot be simplified.
    [[nodiscard]] ClusteredMesh coarsen(const Group& group, const std::vector<std::uint8_t>& borders) const {
        const Patch patch = make_patch(*mesh_, indices_of(group));
        const std::optional<Simplified> simplified = simplify(
            *mesh_, probes_, patch, patch.indices, gather(borders, gather(positions_, patch.vertices)));
        if (!simplified) {
            return {};
        }
        return replacement(group, patch, *simplified,
                           enclose(group).error + distance_in_any_pose(patch, simplified->indices));
    }

    /// `distance` is how far the simplified triangles lie from the original.
    [[nodiscard]] ClusteredMesh replacement(const Group& group, const Patch& patch,
                                            const Simplified& simplified, float distance) const {
        LodError lod = enclose(group);
        lod.error = std::max({lod.error, simplified.appearance_error, distance});
        ClusteredMesh part = split_patch(patch, simplified.indices, split_for(*mesh_));
        for (Cluster& cluster : part.clusters) {
            cluster.self = lod;
            cluster.parent.bounds = lod.bounds;
        }
        return part;
    }

    [[nodiscard]] float distance_in_any_pose(const Patch& patch,
                                             std::span<const std::uint32_t> coarse) const {
        float distance = surface_distance(patch.positions, patch.indices, coarse);
        for (const std::vector<vec3>& moves : probes_) {
            std::vector<vec3> posed = gather(moves, patch.vertices);
            std::ranges::transform(posed, patch.positions, posed.begin(), std::plus());
            if (posed != patch.positions) {
                distance = std::max(distance, surface_distance(posed, patch.indices, coarse));
            }
        }
        return distance;
    }

    /// Adds `parts` as a level. A group with an empty part stays, to try again among other neighbours.
    void replace_roots(std::span<const Group> groups, std::span<const ClusteredMesh> parts) {
        std::vector<Cluster>& clusters = result_->clusters;
        const std::size_t level_start = clusters.size();
        roots_.clear();
        for (std::size_t index = 0; index < groups.size(); ++index) {
            for (const std::uint32_t cluster : groups[index]) {
                if (parts[index].clusters.empty()) {
                    roots_.push_back(cluster);
                } else {
                    clusters[cluster].parent = parts[index].clusters[0].self;
                }
            }
            append(*result_, parts[index]);
        }
        for (std::size_t cluster = level_start; cluster < clusters.size(); ++cluster) {
            roots_.push_back(static_cast<std::uint32_t>(cluster));
        }
        if (clusters.size() > level_start) {
            result_->level_sizes.push_back(static_cast<std::uint32_t>(clusters.size() - level_start));
        }
    }

    [[nodiscard]] std::vector<Group> partition_roots() const {
        // Clusters that share a position are neighbours, so the hub of a fan would make the time quadratic.
        constexpr std::uint8_t most_sharers = 32;
        std::vector<std::uint8_t> sharers(positions_.size());
        std::vector<std::uint32_t> positions;
        std::vector<std::uint32_t> counts;
        for (const std::uint32_t cluster : roots_) {
            const std::size_t start = positions.size();
            for (const std::uint32_t vertex : vertices_of(cluster)) {
                if (std::uint8_t& count = sharers[positions_[vertex]]; count < most_sharers) {
                    ++count;
                    positions.push_back(positions_[vertex]);
                }
            }
            if (positions.size() == start) { // no cluster may be empty
                positions.push_back(positions_[vertices_of(cluster)[0]]);
            }
            counts.push_back(static_cast<std::uint32_t>(positions.size() - start));
        }
        std::vector<std::uint32_t> group_of(roots_.size());
        std::vector<Group> groups(meshopt_partitionClusters(
            group_of.data(), positions.data(), positions.size(), counts.data(), counts.size(),
            &mesh_->positions[0].x, mesh_->positions.size(), sizeof(vec3), clusters_per_group));
        for (std::size_t root = 0; root < roots_.size(); ++root) {
            groups[group_of[root]].push_back(roots_[root]);
        }
        return groups;
    }

    /// 1 for each position that more than one group touches.
    [[nodiscard]] std::vector<std::uint8_t> find_borders(std::span<const Group> groups) const {
        std::vector<std::uint32_t> owners(positions_.size(), no_index);
        std::vector<std::uint8_t> borders(positions_.size());
        for (std::uint32_t group = 0; group < groups.size(); ++group) {
            for (const std::uint32_t cluster : groups[group]) {
                for (const std::uint32_t vertex : vertices_of(cluster)) {
                    const std::uint32_t owner = std::exchange(owners[positions_[vertex]], group);
                    if (owner != no_index && owner != group) {
                        borders[positions_[vertex]] = 1;
                    }
                }
            }
        }
        return borders;
    }

    /// The largest of the group's own errors, in a sphere around all of their spheres.
    [[nodiscard]] LodError enclose(const Group& group) const {
        std::vector<LodError> children;
        for (const std::uint32_t cluster : group) {
            children.push_back(result_->clusters[cluster].self);
        }
        const meshopt_Bounds sphere =
            meshopt_computeSphereBounds(&children[0].bounds.center.x, children.size(), sizeof(LodError),
                                        &children[0].bounds.radius, sizeof(LodError));
        LodError lod{.bounds = {.center = {sphere.center[0], sphere.center[1], sphere.center[2]}}};
        for (const LodError& child : children) {
            const double reach =
                glm::distance(dvec3(child.bounds.center), dvec3(lod.bounds.center)) + child.bounds.radius;
            lod.bounds.radius = std::max(lod.bounds.radius, radius_for(reach));
            lod.error = std::max(lod.error, child.error);
        }
        return lod;
    }

    [[nodiscard]] std::span<const std::uint32_t> vertices_of(std::uint32_t index) const {
        const Cluster& cluster = result_->clusters[index];
        return std::span(result_->vertices).subspan(cluster.first_vertex, cluster.vertex_count);
    }

    [[nodiscard]] std::vector<std::uint32_t> indices_of(const Group& group) const {
        std::vector<std::uint32_t> indices;
        indices.reserve(group.size() * max_cluster_triangles * 3);
        for (const std::uint32_t index : group) {
            const Cluster& cluster = result_->clusters[index];
            const std::span<const std::uint32_t> vertices = vertices_of(index);
            for (const std::uint32_t triangle :
                 std::span(result_->triangles).subspan(cluster.first_triangle, cluster.triangle_count)) {
                for (const unsigned shift : {0U, 8U, 16U}) {
                    indices.push_back(vertices[(triangle >> shift) & 0xFFU]);
                }
            }
        }
        return indices;
    }

    const MeshData* mesh_;
    ClusteredMesh* result_;
    Probes probes_;
    Group roots_;                          ///< the clusters with no parent yet, which cover the surface once
    std::vector<std::uint32_t> positions_; ///< for each vertex, the first at its position
};

} // namespace

ClusteredMesh build_clusters(const MeshData& mesh, bool with_lods) {
    if (mesh.triangle_count() == 0) {
        return {};
    }
    with_lods = with_lods && mesh.triangle_count() >= fewest_triangles_to_halve;

    // Copies of a vertex would waste room in clusters, and look like seams to the simplifier.
    std::vector<std::uint32_t> welded;
    if (mesh.indices.empty()) {
        welded = first_equal_vertices(mesh);
    } else if (with_lods) {
        welded = gather(first_equal_vertices(mesh), mesh.indices);
    }
    ClusteredMesh result = split_mesh(mesh, welded.empty() ? mesh.indices : welded,
                                      with_lods ? split_for(mesh) : Split::by_place);
    result.level_sizes.push_back(static_cast<std::uint32_t>(result.clusters.size()));
    if (with_lods) {
        Hierarchy(mesh, result).build();
    }
    return result;
}

} // namespace tessera
