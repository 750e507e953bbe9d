#include "gltf/accessor.hpp"
#include "gltf/parts.hpp"
#include "mesh/vertices.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::gltf {
namespace {

/// Points and lines come before these.
enum Mode : std::uint8_t { triangles = 4, triangle_strip = 5, triangle_fan = 6 };

constexpr std::uint64_t pixels_per_triangle = 16; // that can be decoded in the same time

/// A primitive that will be read, and how large it is.
struct Source {
    Json json;
    std::uint32_t mesh;
    std::uint32_t primitive;
    std::uint64_t vertices;
    std::uint64_t triangles;
};

std::uint64_t read_mode(const Json& primitive) {
    const std::uint64_t mode = primitive["mode"].whole(triangles);
    if (mode > triangle_fan) {
        primitive["mode"].fail(fmt::format("{} is not a primitive mode", mode));
    }
    return mode;
}

std::size_t count_triangles(std::uint64_t mode, std::size_t indices) {
    return mode == triangles ? indices / 3 : std::max<std::size_t>(indices, 2) - 2;
}

std::vector<std::uint32_t> to_triangle_list(std::vector<std::uint32_t> indices, std::uint64_t mode) {
    const std::size_t count = count_triangles(mode, indices.size());
    if (mode == triangles) {
        indices.resize(count * 3);
        return indices;
    }
    std::vector<std::uint32_t> list;
    list.reserve(count * 3);
    for (std::size_t at = 0; at < count; ++at) {
        if (mode == triangle_strip) {
            list.insert(list.end(), {indices[at], indices[at + 1 + (at % 2)], indices[at + 2 - (at % 2)]});
        } else {
            list.insert(list.end(), {indices[at + 1], indices[at + 2], indices[0]});
        }
    }
    return list;
}

/// Reads the attributes of one primitive.
class AttributeReader {
public:
    /// Many primitives may each use a few vertices of the same huge accessors. Then only those are read,
    /// and `indices` is renumbered to match.
    AttributeReader(const Document& document, const Source& source, std::span<std::uint32_t> indices)
        : document_(&document), source_(&source) {
        if (indices.size() >= source.vertices) {
            return;
        }
        used_.assign(indices.begin(), indices.end());
        std::ranges::sort(used_);
        used_.erase(std::ranges::unique(used_).begin(), used_.end());
        for (std::uint32_t& index : indices) {
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(used_, index) - used_.begin());
        }
    }

    /// Empty if the primitive has no such attribute. `options` are those of Accessor::vectors.
    template <typename Vector, typename... Options>
    [[nodiscard]] std::vector<Vector> read(std::string_view name, const Options&... options) const {
        const Json index = source_->json["attributes"][name];
        if (!index) {
            return {};
        }
        Accessor accessor(*document_, index);
        if (accessor.count() != source_->vertices) {
            index.fail(
                fmt::format("has {} elements, but POSITION has {}", accessor.count(), source_->vertices));
        }
        accessor.select(used_);
        return accessor.vectors<Vector>(options...);
    }

private:
    const Document* document_;
    const Source* source_;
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

MeshData read_geometry(const Document& document, const Source& source, const UvSources& uv_sources) {
    MeshData mesh;
    const Json indices = source.json["indices"];
    mesh.indices = to_triangle_list(indices ? Accessor(document, indices).indices(source.vertices)
                                            : sequence(source.vertices),
                                    read_mode(source.json));

    const AttributeReader attributes(document, source, mesh.indices);
    mesh.positions = attributes.read<vec3>("POSITION");
    mesh.normals = attributes.read<vec3>("NORMAL");
    if (!mesh.normals.empty()) { // without normals, the specification says to ignore tangents
        mesh.tangents = attributes.read<vec4>("TANGENT");
    }
    mesh.uv0 = attributes.read<vec2>(fmt::format("TEXCOORD_{}", uv_sources[0]));
    mesh.uv1 = attributes.read<vec2>(fmt::format("TEXCOORD_{}", uv_sources[1]));
    mesh.colors = attributes.read<vec4>("COLOR_0", 3U, vec4(0, 0, 0, 1));

    remove_unused_vertices(mesh);
    repair_normals(mesh);
    repair_tangents(mesh.tangents);
    return mesh;
}

/// Adds the meshes with their primitives still empty.
std::vector<Source> list_primitives(Document& document, ModelData& model) {
    std::vector<Source> sources;
    std::size_t points_and_lines = 0;
    bool morphs = false;
    for (const Json& json : document["meshes"].items()) {
        ModelData::Mesh& mesh = model.meshes.emplace_back();
        mesh.name = json["name"].string("");
        for (const Json& primitive : json["primitives"].items()) {
            const std::uint64_t mode = read_mode(primitive);
            const Json positions = primitive["attributes"]["POSITION"];
            points_and_lines += mode < triangles ? 1 : 0;
            if (mode < triangles || !positions) {
                continue;
            }
            const std::size_t vertices = Accessor(document, positions).count();
            const Json indices = primitive["indices"];
            const std::size_t count =
                count_triangles(mode, indices ? Accessor(document, indices).count() : vertices);
            if (count > 0) {
                sources.push_back({primitive, static_cast<std::uint32_t>(model.meshes.size() - 1),
                                   static_cast<std::uint32_t>(mesh.primitives.size()), vertices, count});
                mesh.primitives.emplace_back();
                morphs = morphs || primitive["targets"].size() > 0;
            }
        }
    }
    if (points_and_lines > 0) {
        document.warn(
            fmt::format("points and lines are not drawn; primitives left out: {}", points_and_lines));
    }
    if (morphs) {
        document.warn("morph targets are ignored; meshes keep their base shape");
    }
    return sources;
}

void check_limits(const Document& document, std::span<const Source> sources) {
    std::uint64_t vertices = 0;
    std::uint64_t triangle_count = 0;
    for (const Source& source : sources) {
        vertices += std::min(source.vertices, source.triangles * 3); // unused ones are not kept
        triangle_count += source.triangles;
    }
    if (vertices > max_model_vertices || triangle_count > max_model_triangles) {
        document["meshes"].fail(fmt::format("hold {} triangles and {} vertices; the limits are {} and {}",
                                            triangle_count, vertices, max_model_triangles,
                                            max_model_vertices));
    }
}

} // namespace

void read_meshes(Document& document, std::span<const UvSources> uv_sources, const ModelOptions& options,
                 ModelData& model, Jobs& jobs) {
    const std::vector<Source> sources = list_primitives(document, model);
    check_limits(document, sources);

    for (const Source& source : sources) {
        ModelData::Primitive& primitive = model.meshes[source.mesh].primitives[source.primitive];
        UvSources uvs{0, 1};
        if (const Json material = source.json["material"]) {
            primitive.material = material.index_in(document["materials"]);
            uvs = uv_sources[*primitive.material];
        } else if (options.for_rendering) {
            primitive.material = static_cast<std::uint32_t>(uv_sources.size());
            model.materials.resize(uv_sources.size() + 1, {.name = "default", .metallic = 1, .roughness = 1});
        }
        jobs.add(source.triangles * pixels_per_triangle,
                 [&document, &model, &options, &primitive, source, uvs] {
                     primitive.geometry = read_geometry(document, source, uvs);
                     if (options.for_rendering && primitive.material) {
                         prepare_for_normal_map(primitive.geometry, model.materials[*primitive.material]);
                     }
                 });
    }
}

} // namespace tessera::gltf
