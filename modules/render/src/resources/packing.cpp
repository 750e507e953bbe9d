#include "resources/packing.hpp"

#include "resources/thin_clusters.hpp"
#include "tessera/core/memory.hpp"
#include "tessera/core/parallel.hpp"

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace tessera::render {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr std::size_t level_words = sizeof(shader::Level) / 4;

/// Cigolle et al. 2014, "A Survey of Efficient Representations for Independent Unit Vectors".
std::uint32_t encode_normal(vec3 normal) {
    normal /= std::max(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1e-30F);
    const vec2 signs(normal.x < 0 ? -1 : 1, normal.y < 0 ? -1 : 1);
    return glm::packSnorm2x16(normal.z >= 0 ? vec2(normal)
                                            : (1.0F - glm::abs(vec2(normal.y, normal.x))) * signs);
}

std::uint32_t encode_tangent(const vec4& tangent) {
    const vec3 direction = vec3(tangent) / std::max(glm::length(vec3(tangent)), 1e-30F);
    return glm::packSnorm3x10_1x2(vec4(direction, tangent.w < 0 ? -1 : 1));
}

std::uint32_t vertex_format(const MeshData& mesh) {
    const auto bit = [](const auto& attribute, std::uint32_t flag) { return attribute.empty() ? 0 : flag; };
    return bit(mesh.normals, shader::vertex_normal) | bit(mesh.tangents, shader::vertex_tangent) |
           bit(mesh.uv0, shader::vertex_uv0) | bit(mesh.uv1, shader::vertex_uv1) |
           bit(mesh.colors, shader::vertex_color) |
           (mesh.topology == Topology::triangles ? 0 : shader::vertex_thin);
}

std::uint32_t vertex_words(std::uint32_t format) {
    const std::uint32_t two_words = shader::vertex_uv0 | shader::vertex_uv1 | shader::vertex_color;
    return 3 + std::popcount(format & ~shader::vertex_thin) + std::popcount(format & two_words);
}

std::size_t vertex_data_words(const MeshData& mesh) {
    return mesh.positions.size() * vertex_words(vertex_format(mesh));
}

void write_vertices(const MeshData& mesh, std::uint32_t* words) {
    const std::uint32_t stride = vertex_words(vertex_format(mesh));
    parallel_ranges(mesh.positions.size(), 16384, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            std::uint32_t* out = put(words + vertex * stride, mesh.positions[vertex]);
            out = mesh.normals.empty() ? out : put(out, encode_normal(mesh.normals[vertex]));
            out = mesh.tangents.empty() ? out : put(out, encode_tangent(mesh.tangents[vertex]));
            out = mesh.uv0.empty() ? out : put(out, mesh.uv0[vertex]);
            out = mesh.uv1.empty() ? out : put(out, mesh.uv1[vertex]);
            if (!mesh.colors.empty()) {
                put(out, glm::packHalf4x16(mesh.colors[vertex]));
            }
        }
    });
}

std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ bits >> 31U) * 0x9E3779B97F4A7C15ULL;
    return (bits ^ bits >> 29U) * 0xD6E8FEB86659FD93ULL;
}

/// Whether every edge is also walked the other way, by position, and the volume inside is positive. Edges
/// are hashed antisymmetrically, so that the pairs cancel in a sum and nothing needs to be stored.
bool is_solid(const MeshData& mesh, const dvec3& center) {
    const auto hash = [](const vec3& point) {
        const auto bits = std::bit_cast<uvec3>(point + 0.0F); // -0 becomes 0
        return scramble(scramble(std::uint64_t{bits.x} << 32U | bits.y) + bits.z);
    };
    const auto edge = [](std::uint64_t from, std::uint64_t to) {
        return std::rotl(from, 32) * to - std::rotl(to, 32) * from;
    };
    constexpr std::size_t run = 65536; // fixed, so that the sums round the same way on any machine
    std::vector<std::uint64_t> edges(divide_up(mesh.triangle_count(), run));
    std::vector<double> volumes(edges.size());
    parallel_for(edges.size(), [&](std::size_t part) {
        const auto corner = [&](std::size_t i) {
            return mesh.positions[mesh.indices.empty() ? i : mesh.indices[i]];
        };
        std::uint64_t edge_sum = 0;
        double volume = 0;
        for (std::size_t index = part * run; index < std::min((part + 1) * run, mesh.triangle_count());
             ++index) {
            const vec3 a = corner(3 * index);
            const vec3 b = corner(3 * index + 1);
            const vec3 c = corner(3 * index + 2);
            edge_sum += edge(hash(a), hash(b)) + edge(hash(b), hash(c)) + edge(hash(c), hash(a));
            volume += glm::dot(dvec3(a) - center, glm::cross(dvec3(b - a), dvec3(c - a)));
        }
        edges[part] = edge_sum;
        volumes[part] = volume;
    });
    return std::reduce(edges.begin(), edges.end()) == 0 &&
           std::accumulate(volumes.begin(), volumes.end(), 0.0) > 0;
}

vec4 as_vec4(const Sphere& sphere) {
    return {sphere.center, sphere.radius};
}

/// One mesh of a geometry: the only one, or one of the user's levels.
struct Part {
    const MeshData* mesh;
    ClusteredMesh clustered;
};

Part make_part(const MeshData& mesh, bool with_lods) {
    return {&mesh, mesh.topology == Topology::triangles ? build_clusters(mesh, with_lods)
                                                        : build_thin_clusters(mesh)};
}

/// Appends the part's indices and vertices, and fills in its clusters, which start at `cluster_word`.
void write_part(const Part& part, std::size_t cluster_word, std::vector<std::uint32_t>& words) {
    const std::uint32_t format = vertex_format(*part.mesh);
    const std::size_t triangles = words.size();
    const std::size_t corners = triangles + part.clustered.triangles.size();
    const std::size_t vertices = corners + part.clustered.vertices.size();
    words.insert(words.end(), part.clustered.triangles.begin(), part.clustered.triangles.end());
    words.resize(vertices + vertex_data_words(*part.mesh));
    std::ranges::transform(part.clustered.vertices, words.data() + corners,
                           [stride = vertex_words(format)](std::uint32_t vertex) { return vertex * stride; });
    write_vertices(*part.mesh, words.data() + vertices);

    for (const Cluster& cluster : part.clustered.clusters) {
        put(&words[cluster_word],
            shader::Cluster{
                .bounds = as_vec4(cluster.bounds),
                .cone = {cluster.cone_axis, cluster.cone_cutoff},
                .self_bounds = as_vec4(cluster.self.bounds),
                .parent_bounds = as_vec4(cluster.parent.bounds),
                .self_error = cluster.self.error,
                .parent_error = cluster.parent.error,
                .triangles = static_cast<std::uint32_t>(triangles + cluster.first_triangle - cluster_word),
                .corners = static_cast<std::uint32_t>(corners + cluster.first_vertex - cluster_word),
                .vertices = static_cast<std::uint32_t>(vertices - cluster_word),
                .sizes = cluster.triangle_count | cluster.vertex_count << 8U | format << 16U});
        cluster_word += shader::cluster_words;
    }
}

/// Each level's cluster count, and the range of permitted errors in which any of them can be chosen.
std::vector<shader::Level> levels_by_error(const ClusteredMesh& clustered) {
    std::vector<shader::Level> levels;
    std::span<const Cluster> rest = clustered.clusters;
    for (const std::uint32_t size : clustered.level_sizes) {
        shader::Level level{.cluster_count = size, .from = infinity, .to = 0};
        for (const Cluster& cluster : rest.first(size)) {
            level.from = std::min(level.from, cluster.self.error);
            level.to = std::max(level.to, cluster.parent.error);
        }
        levels.push_back(level);
        rest = rest.subspan(size);
    }
    return levels;
}

std::vector<shader::Level> levels_by_distance(std::span<const Part> parts,
                                              std::span<const GeometryLevel> given) {
    std::vector<shader::Level> levels;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        levels.push_back({.cluster_count = static_cast<std::uint32_t>(parts[index].clustered.clusters.size()),
                          .from = index == 0 ? 0 : given[index - 1].distance,
                          .to = index == given.size() ? infinity : given[index].distance});
        if (!(levels.back().from < levels.back().to)) {
            throw Error(
                "the distances of a geometry's levels must be above 0, and rise from each to the next");
        }
    }
    return levels;
}

void write_words(std::span<const Part> parts, std::span<const shader::Level> levels, PackedGeometry& packed) {
    std::size_t cluster_word = levels.size() * level_words;
    std::size_t word_count = cluster_word + 3;
    for (const Part& part : parts) {
        word_count += part.clustered.clusters.size() * shader::cluster_words +
                      part.clustered.triangles.size() + part.clustered.vertices.size() +
                      vertex_data_words(*part.mesh);
    }
    packed.words = room_for<std::uint32_t>(word_count);
    packed.words.resize(cluster_word);
    for (std::size_t index = 0; index < levels.size(); ++index) {
        shader::Level level = levels[index];
        level.first_cluster = static_cast<std::uint32_t>(packed.words.size());
        put(&packed.words[index * level_words], level);
        packed.words.resize(packed.words.size() + std::size_t{level.cluster_count} * shader::cluster_words);
    }
    for (const Part& part : parts) {
        write_part(part, cluster_word, packed.words);
        packed.attributes |= vertex_format(*part.mesh);
        cluster_word += part.clustered.clusters.size() * shader::cluster_words;
    }
}

/// Sets the box and the sphere around the vertices.
void measure_meshes(std::span<const MeshData* const> meshes, PackedGeometry& packed) {
    for (const MeshData* mesh : meshes) {
        packed.bounds.include(compute_bounds(*mesh));
    }
    const vec3 center = packed.bounds.empty() ? vec3(0) : vec3(packed.bounds.center());
    float radius = 0;
    for (const MeshData* mesh : meshes) {
        for (const vec3& position : mesh->positions) {
            radius = std::max(radius, glm::distance(position, center));
        }
    }
    packed.record.bounds = {center, radius * 1.001F};
}

float lod_radius(std::span<const Part> parts, const vec3& center) {
    const auto reach = [&](const Sphere& sphere) {
        return glm::distance(sphere.center, center) + sphere.radius;
    };
    float radius = 0;
    for (const Part& part : parts) {
        for (const Cluster& cluster : part.clustered.clusters) {
            radius = std::max({radius, reach(cluster.self.bounds),
                               cluster.parent.error < infinity ? reach(cluster.parent.bounds) : 0});
        }
    }
    return radius;
}

} // namespace

PackedGeometry pack_geometry(const MeshData& mesh, bool automatic_lods,
                             std::span<const GeometryLevel> levels) {
    std::vector<const MeshData*> meshes{&mesh};
    for (const GeometryLevel& level : levels) {
        if (mesh.deforms() || level.mesh.deforms()) {
            throw Error("a geometry with a skin or morph targets cannot have levels of its own");
        }
        meshes.push_back(&level.mesh);
    }
    for (const MeshData* each : meshes) {
        validate(*each);
    }

    PackedGeometry packed{.triangle_count = mesh.triangle_count()};
    std::vector<Part> parts;
    const auto split = [&] {
        for (const MeshData* each : meshes) {
            parts.push_back(make_part(*each, automatic_lods && levels.empty()));
        }
    };
    const auto measure = [&] {
        measure_meshes(meshes, packed);
        packed.record.flags =
            !levels.empty() ? shader::geometry_by_distance
                            : (is_solid(mesh, vec3(packed.record.bounds)) ? shader::geometry_is_solid : 0);
    };
    call_both(split, measure, mesh.triangle_count() > 100'000);

    const std::vector<shader::Level> table =
        levels.empty() ? levels_by_error(parts[0].clustered) : levels_by_distance(parts, levels);
    write_words(parts, table, packed);
    packed.record.level_count = static_cast<std::uint32_t>(table.size());
    packed.record.lod_radius = lod_radius(parts, vec3(packed.record.bounds));

    const std::size_t vertices = packed.words.size() - vertex_data_words(mesh);
    align(packed.words);
    if (mesh.deforms()) {
        const shader::RigLayout layout{.level_count = packed.record.level_count,
                                       .cluster_count =
                                           static_cast<std::uint32_t>(parts[0].clustered.clusters.size()),
                                       .vertices = static_cast<std::uint32_t>(vertices),
                                       .vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
                                       .vertex_words = vertex_words(packed.attributes),
                                       .format = packed.attributes};
        packed.rig = append_rig(mesh, layout, packed.words);
        align(packed.words);
    }
    return packed;
}

} // namespace tessera::render
