#include "gltf/geometry.hpp"

#include "gltf/draco.hpp"
#include "mesh/vertices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tessera::gltf {
namespace {

constexpr std::size_t max_joint_sets = 64; // of four joints each

Mode read_mode(const Json& primitive) {
    const std::uint64_t mode = primitive["mode"].whole(triangles);
    if (mode > triangle_fan) {
        primitive["mode"].fail(fmt::format("{} is not a primitive mode", mode));
    }
    if (draco_extension(primitive) && mode != triangles && mode != triangle_strip) {
        primitive["mode"].fail("KHR_draco_mesh_compression is only for lists and strips of triangles");
    }
    return static_cast<Mode>(mode);
}

Topology topology_of(Mode mode) {
    if (mode >= triangles) {
        return Topology::triangles;
    }
    return mode == points ? Topology::points : Topology::lines;
}

bool is_list(Mode mode) {
    return mode == points || mode == lines || mode == triangles;
}

std::size_t count_elements(Mode mode, std::size_t indices) {
    const std::size_t corners = corner_count(topology_of(mode));
    if (is_list(mode) || indices < corners) {
        return indices / corners;
    }
    return mode == line_loop ? indices : indices + 1 - corners;
}

std::vector<std::uint32_t> to_list(std::vector<std::uint32_t> indices, Mode mode) {
    const std::size_t count = count_elements(mode, indices.size());
    const std::size_t corners = count * corner_count(topology_of(mode));
    if (is_list(mode)) {
        indices.resize(corners);
        return indices;
    }
    std::vector<std::uint32_t> list;
    list.reserve(corners);
    for (std::size_t at = 0; at < count; ++at) {
        if (mode == triangle_strip) {
            list.insert(list.end(), {indices[at], indices[at + 1 + (at % 2)], indices[at + 2 - (at % 2)]});
        } else if (mode == triangle_fan) {
            list.insert(list.end(), {indices[at + 1], indices[at + 2], indices[0]});
        } else {
            list.insert(list.end(), {indices[at], indices[(at + 1) % indices.size()]});
        }
    }
    return list;
}

std::size_t count_joint_sets(const Json& attributes) {
    std::size_t sets = 0;
    while (attributes[fmt::format("JOINTS_{}", sets)]) {
        if (++sets > max_joint_sets) {
            attributes.fail(
                fmt::format("has more than the limit of {} joints for a vertex", max_joint_sets * 4));
        }
    }
    return sets;
}

/// Reads the indices and attributes of one primitive, compressed or not.
class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const Json& primitive)
        : document_(&document), primitive_(primitive) {
        if (draco_extension(primitive)) {
            draco_ = decode_draco(document, primitive);
            vertex_count_ = draco_.vertex_count;
        } else {
            vertex_count_ = Accessor(document, primitive["attributes"]["POSITION"]).count();
        }
    }

    /// As a list. Many primitives may each use a few vertices of the same huge accessors. Then only those
    /// are read from here on, and the indices are renumbered to match.
    [[nodiscard]] std::vector<std::uint32_t> take_indices() {
        if (!draco_.indices.empty()) {
            return std::move(draco_.indices);
        }
        const Json accessor = primitive_["indices"];
        std::vector<std::uint32_t> indices = to_list(
            accessor ? Accessor(*document_, accessor).indices(vertex_count_) : sequence(vertex_count_),
            read_mode(primitive_));
        if (indices.size() < vertex_count_) {
            used_ = indices;
            std::ranges::sort(used_);
            used_.erase(std::ranges::unique(used_).begin(), used_.end());
            for (std::uint32_t& index : indices) {
                index = static_cast<std::uint32_t>(std::ranges::lower_bound(used_, index) - used_.begin());
            }
        }
        return indices;
    }

    /// Empty if the primitive has no such attribute. `options` are those of Accessor::vectors.
    template <typename Vector, typename... Options>
    [[nodiscard]] std::vector<Vector> attribute(std::string_view name, const Options&... options) const {
        const Json index = primitive_["attributes"][name];
        if (const Json id = draco_extension(primitive_)["attributes"][name]; index && id) {
            return Accessor(*document_, index, draco_.elements(id)).vectors<Vector>(options...);
        }
        return plain<Vector>(index, options...);
    }

    /// The same for an accessor that Draco has no part in.
    template <typename Vector, typename... Options>
    [[nodiscard]] std::vector<Vector> plain(const Json& index, const Options&... options) const {
        if (!index) {
            return {};
        }
        Accessor accessor(*document_, index);
        if (accessor.count() != vertex_count_) {
            index.fail(fmt::format("has {} elements, but POSITION has {}", accessor.count(), vertex_count_));
        }
        accessor.select(used_);
        return accessor.vectors<Vector>(options...);
    }

private:
    const Document* document_;
    Json primitive_;
    DracoMesh draco_;
    std::size_t vertex_count_ = 0;
    std::vector<std::uint32_t> used_; ///< empty for all
};

/// Tangents are dropped if any has no direction, so that they can be generated.
void repair_tangents(std::vector<vec4>& tangents) {
    for (vec4& tangent : tangents) {
        tangent = vec4(direction(vec3(tangent)), tangent.w < 0 ? -1 : 1);
    }
    if (std::ranges::any_of(tangents, [](const vec4& tangent) { return vec3(tangent) == vec3(0); })) {
        tangents.clear();
    }
}

/// Scales each vertex's weights to add up to 1. One with none follows the first joint.
void normalize_weights(MeshData& mesh) {
    for (std::size_t start = 0; start < mesh.weights.size(); start += mesh.influences) {
        const std::span weights = std::span(mesh.weights).subspan(start, mesh.influences);
        double sum = 0;
        for (const float weight : weights) {
            sum += weight;
        }
        if (sum == 0) {
            sum = weights[0] = 1;
        }
        for (float& weight : weights) {
            weight = static_cast<float>(weight / sum);
        }
    }
}

/// Joints with no weight become joint 0, as exporters leave anything there.
void read_skin_weights(const PrimitiveReader& reader, const Json& attributes, MeshData& mesh) {
    const std::size_t sets = count_joint_sets(attributes);
    mesh.influences = static_cast<std::uint32_t>(sets * 4);
    mesh.joints.resize(mesh.positions.size() * mesh.influences);
    mesh.weights.resize(mesh.joints.size());
    for (std::size_t set = 0; set < sets; ++set) {
        const std::vector<vec4> joints = reader.attribute<vec4>(fmt::format("JOINTS_{}", set));
        const std::vector<vec4> weights = reader.attribute<vec4>(fmt::format("WEIGHTS_{}", set));
        if (weights.empty()) {
            attributes.fail(fmt::format("has JOINTS_{0} but no WEIGHTS_{0}", set));
        }
        for (std::size_t index = 0; index < weights.size() * 4; ++index) {
            const float weight = std::max(weights[index / 4][static_cast<int>(index % 4)], 0.0F);
            const float joint = weight > 0 ? joints[index / 4][static_cast<int>(index % 4)] : 0;
            if (joint < 0 || joint > std::numeric_limits<std::uint16_t>::max() ||
                joint != std::floor(joint)) {
                attributes.fail(fmt::format("JOINTS_{} holds {}, which is not a joint", set, joint));
            }
            const std::size_t place = (index / 4 * mesh.influences) + (set * 4) + (index % 4);
            mesh.joints[place] = static_cast<std::uint16_t>(joint);
            mesh.weights[place] = weight;
        }
    }
    normalize_weights(mesh);
}

void read_morph_targets(const PrimitiveReader& reader, const Json& targets, MeshData& mesh) {
    for (const Json& json : targets.items()) {
        MorphTarget& target = mesh.morph_targets.emplace_back(reader.plain<vec3>(json["POSITION"]));
        if (!mesh.normals.empty()) {
            target.normals = reader.plain<vec3>(json["NORMAL"]);
        }
        if (!mesh.tangents.empty()) {
            target.tangents = reader.plain<vec3>(json["TANGENT"]);
        }
    }
}

} // namespace

PrimitiveSize measure_primitive(const Document& document, const Json& primitive) {
    const Mode mode = read_mode(primitive);
    const Json positions = primitive["attributes"]["POSITION"];
    if (!positions) {
        return {};
    }
    const auto count = [&](const Json& index) { return Accessor::declared_count(document, index); };
    PrimitiveSize size{.vertices = count(positions)};
    size.elements = count_elements(mode, primitive["indices"] ? count(primitive["indices"]) : size.vertices);
    size.influences = count_joint_sets(primitive["attributes"]) * 4;
    size.deformation_bytes_per_vertex = size.influences * (sizeof(std::uint16_t) + sizeof(float));
    for (const Json& target : primitive["targets"].items()) {
        for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) {
            size.deformation_bytes_per_vertex += target[name] ? sizeof(vec3) : 0;
        }
    }
    return size;
}

MeshData read_geometry(const Document& document, const Json& primitive, const UvSources& uv_sources) {
    PrimitiveReader reader(document, primitive);
    MeshData mesh{.indices = reader.take_indices(), .topology = topology_of(read_mode(primitive))};
    mesh.positions = reader.attribute<vec3>("POSITION");
    mesh.normals = reader.attribute<vec3>("NORMAL");
    if (!mesh.normals.empty()) { // without normals, the specification says to ignore tangents
        mesh.tangents = reader.attribute<vec4>("TANGENT");
    }
    mesh.uv0 = reader.attribute<vec2>(fmt::format("TEXCOORD_{}", uv_sources[0]));
    mesh.uv1 = reader.attribute<vec2>(fmt::format("TEXCOORD_{}", uv_sources[1]));
    mesh.colors = reader.attribute<vec4>("COLOR_0", 3U, vec4(0, 0, 0, 1));
    read_skin_weights(reader, primitive["attributes"], mesh);
    read_morph_targets(reader, primitive["targets"], mesh);

    remove_unused_vertices(mesh);
    repair_normals(mesh);
    repair_tangents(mesh.tangents);
    if (mesh.tangents.empty()) {
        clear_tangents(mesh);
    }
    return mesh;
}

} // namespace tessera::gltf
