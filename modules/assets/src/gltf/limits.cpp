#include "gltf/limits.hpp"

#include "gltf/accessor.hpp"
#include "gltf/geometry.hpp"
#include "gltf/meshopt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tessera::gltf {
namespace {

/// Sums are doubles, which cannot overflow.
class Census {
public:
    explicit Census(const Document& document) : document_(document) {
        for (const Json& view : document["bufferViews"].items()) {
            if (const Json extension = meshopt_extension(view)) {
                add_bytes(extension, meshopt_decoded_size(extension), 1);
            }
        }
        for (const Json& mesh : document["meshes"].items()) {
            add_mesh(mesh);
        }
        for (const Json& node : document["nodes"].items()) {
            add_node(node);
        }
        for (const Json& skin : document["skins"].items()) {
            add_accessor(skin["inverseBindMatrices"], sizeof(mat4));
        }
        for (const Json& animation : document["animations"].items()) {
            add_animation(animation);
        }
    }

    void check() const {
        if (vertices_ > max_model_vertices || elements_ > max_model_triangles) {
            document_["meshes"].fail(
                fmt::format("hold {:.0f} triangles and {:.0f} vertices; the limits are {} and {}", elements_,
                            vertices_, max_model_triangles, max_model_vertices));
        }
        if (placements_ > max_placed_primitives) {
            document_["nodes"].fail(
                fmt::format("place {:.0f} primitives; the limit is {}", placements_, max_placed_primitives));
        }
    }

private:
    struct Mesh {
        double primitives = 0;
        std::uint64_t targets = 0;
        double deformed_vertices = 0;
        double deformation_bytes = 0;
        bool placed = false;
    };

    void add_bytes(const Json& cause, auto count, std::uint64_t bytes_each) {
        constexpr std::uint64_t max_gibibytes = 8;
        bytes_ += static_cast<double>(count) * static_cast<double>(bytes_each);
        if (bytes_ > max_gibibytes << 30U) {
            cause.fail(fmt::format("the model unpacks to more than the limit of {} GiB", max_gibibytes));
        }
    }

    /// Returns its count. The changes of a sparse one are unpacked for each use, however little of it is
    /// kept.
    std::uint64_t add_accessor(const Json& index, std::uint64_t bytes_each) {
        if (!index) {
            return 0;
        }
        const std::uint64_t count = Accessor::declared_count(document_, index);
        add_bytes(index, count, bytes_each);
        add_bytes(index, index.item_of(document_["accessors"])["sparse"]["count"].whole(0), sizeof(vec4));
        return count;
    }

    void add_attributes(const Json& attributes) {
        for (const Json& index : attributes.members()) {
            add_accessor(index, 0);
        }
    }

    void add_mesh(const Json& json) {
        Mesh& mesh = meshes_.emplace_back();
        for (const Json& primitive : json["primitives"].items()) {
            const PrimitiveSize size = measure_primitive(document_, primitive);
            // Unused vertices are dropped.
            const auto kept = static_cast<double>(std::min(size.vertices, size.elements * 3));
            vertices_ += kept;
            elements_ += static_cast<double>(size.elements);
            ++mesh.primitives;
            mesh.targets = std::max(mesh.targets, primitive["targets"].size());
            mesh.deformed_vertices += size.deformation_bytes_per_vertex > 0 ? kept : 0;
            mesh.deformation_bytes += kept * static_cast<double>(size.deformation_bytes_per_vertex);
            add_attributes(primitive["attributes"]);
            for (const Json& target : primitive["targets"].items()) {
                add_attributes(target);
            }
            if (variant_mappings(primitive).size() > 0) {
                add_bytes(primitive, document_["extensions"]["KHR_materials_variants"]["variants"].size(),
                          sizeof(std::optional<std::uint32_t>));
            }
        }
        add_bytes(json, mesh.deformation_bytes, 1);
    }

    void add_node(const Json& json) {
        if (!json["mesh"]) {
            return;
        }
        Mesh& mesh = meshes_[json["mesh"].index_in(document_["meshes"])];
        add_bytes(json, mesh.targets, sizeof(float));
        if (std::exchange(mesh.placed, true)) { // each further node poses a copy
            vertices_ += mesh.deformed_vertices;
            add_bytes(json, mesh.deformation_bytes, 1);
        }
        if (const Json skin = json["skin"]) {
            add_bytes(json, mesh.primitives,
                      skin.item_of(document_["skins"])["joints"].size() * sizeof(mat4));
        }
        const Json attributes = json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        std::uint64_t instances = 1;
        for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            instances = std::max(instances, add_accessor(attributes[name], 0));
        }
        add_bytes(json, instances, sizeof(Pose));
        placements_ += static_cast<double>(instances) * mesh.primitives;
    }

    void add_animation(const Json& json) {
        for (const Json& channel : json["channels"].items()) {
            const Json sampler = channel["sampler"].item_of(json["samplers"]);
            const bool morphs = channel["target"]["path"].string() == "weights";
            add_accessor(sampler["input"], sizeof(float));
            add_accessor(sampler["output"], morphs ? sizeof(float) : sizeof(vec4));
        }
    }

    const Document& document_;
    std::vector<Mesh> meshes_;
    double bytes_ = 0;
    double vertices_ = 0;
    double elements_ = 0;
    double placements_ = 0;
};

} // namespace

void check_limits(const Document& document) {
    Census(document).check();
}

} // namespace tessera::gltf
