#include "gltf/codes.hpp"
#include "image/codecs.hpp"
#include "in_file.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace tessera {
namespace gltf {
namespace {

using Tree = nlohmann::json;

constexpr const char* lights_extension = "KHR_lights_punctual";

template <typename Vector>
Tree numbers(const Vector& vector) {
    return std::vector(&vector.x, &vector.x + Vector::length());
}

template <typename Enum>
std::size_t ordinal(Enum value) {
    return static_cast<std::size_t>(value);
}

std::uint32_t in_range(std::uint32_t index, std::size_t count, std::string_view things) {
    if (index >= count) {
        throw Error(fmt::format("{} is out of range for the {} {}", index, count, things));
    }
    return index;
}

/// Pads the result to whole words.
void append_words(std::vector<std::byte>& bytes, std::span<const std::byte> more, char padding = 0) {
    bytes.insert(bytes.end(), more.begin(), more.end());
    bytes.resize(divide_up<std::size_t>(bytes.size(), 4) * 4, static_cast<std::byte>(padding));
}

std::string percent_encoded(std::string_view path) {
    std::string uri;
    for (const char letter : path) {
        const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= '-' && letter <= '9') || letter == '_';
        uri += plain ? std::string{letter} : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
    }
    return uri;
}

Tree write_pose(const Pose& pose) {
    const quat& turn = pose.rotation;
    return {{"translation", numbers(pose.position)},
            {"rotation", numbers(vec4(turn.x, turn.y, turn.z, turn.w))},
            {"scale", numbers(pose.scale)}};
}

Tree write_light(const ModelData::Light& light) {
    Tree tree{{"name", light.name},
              {"type", light_kind_names.at(ordinal(light.kind))},
              {"color", numbers(light.color)},
              {"intensity", light.intensity}};
    if (std::isfinite(light.range)) {
        tree["range"] = light.range;
    }
    if (light.kind == ModelData::Light::Kind::spot) {
        tree["spot"] = {{"innerConeAngle", light.inner_cone}, {"outerConeAngle", light.outer_cone}};
    }
    return tree;
}

Tree write_sampler(const Sampling& sampling) {
    return {{"magFilter", magnify_codes.at(ordinal(sampling.magnify))},
            {"minFilter", minify_codes.at((2 * ordinal(sampling.mips)) + ordinal(sampling.minify))},
            {"wrapS", wrap_codes.at(ordinal(sampling.wrap_u))},
            {"wrapT", wrap_codes.at(ordinal(sampling.wrap_v))}};
}

class GlbWriter {
public:
    explicit GlbWriter(const ModelData& model) : model_(&model) {
        for (const ModelData::Texture& texture : model.textures) {
            add_image(texture);
        }
        for (const ModelData::Material& material : model.materials) {
            add_material(material);
        }
        for (const ModelData::Mesh& mesh : model.meshes) {
            add_mesh(mesh);
        }
        for (const ModelData::Light& light : model.lights) {
            root_["extensionsUsed"][0] = lights_extension;
            root_["extensions"][lights_extension]["lights"].push_back(write_light(light));
        }
        add_nodes();
        add_scenes();
        root_["buffers"][0]["byteLength"] = binary_.size();
    }

    [[nodiscard]] std::vector<std::byte> file() const {
        const std::string text = root_.dump(-1, ' ', false, Tree::error_handler_t::replace);
        const std::size_t text_size = divide_up<std::size_t>(text.size(), 4) * 4;
        const std::size_t size = 28 + text_size + binary_.size(); // with the three headers
        if (size > UINT32_MAX) {
            throw Error("a .glb file cannot be larger than 4 GiB");
        }
        std::vector<std::byte> bytes;
        bytes.reserve(size);
        const auto add_tag = [&](std::string_view tag) {
            append_words(bytes, std::as_bytes(std::span(tag)));
        };
        const auto add_word = [&](std::size_t value) {
            const auto word = static_cast<std::uint32_t>(value);
            append_words(bytes, std::as_bytes(std::span(&word, 1)));
        };
        add_tag("glTF");
        add_word(2);
        add_word(size);
        add_word(text_size);
        add_tag("JSON");
        append_words(bytes, std::as_bytes(std::span(text)), ' ');
        add_word(binary_.size());
        add_tag("BIN");
        append_words(bytes, binary_);
        return bytes;
    }

private:
    std::size_t push(const char* list, Tree item) {
        root_[list].push_back(std::move(item));
        return root_[list].size() - 1;
    }

    std::size_t add_view(std::span<const std::byte> bytes) {
        const std::size_t offset = binary_.size();
        append_words(binary_, bytes);
        return push("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    }

    /// Sets `owner[key]`, unless there are no values.
    template <typename Value>
    void add_accessor(Tree& owner, const char* key, const std::vector<Value>& values) {
        constexpr int vertex_target = 34962;
        constexpr int index_target = 34963;
        constexpr bool indices = std::is_integral_v<Value>;
        if (values.empty()) {
            return;
        }
        const std::size_t view = add_view(std::as_bytes(std::span(values)));
        root_["bufferViews"][view]["target"] = indices ? index_target : vertex_target;
        owner[key] = push("accessors", {{"bufferView", view},
                                        {"componentType", indices ? unsigned_int : single_float},
                                        {"count", values.size()},
                                        {"type", vector_names[(sizeof(Value) / 4) - 1]}});
    }

    void add_image(const ModelData::Texture& texture) {
        if (texture.image.bytes.empty() && !texture.name.empty()) {
            push("images", {{"uri", percent_encoded(texture.name)}});
            return;
        }
        // Loading leaves an unused image empty, and it may have no name either.
        const std::vector<std::byte> png = codecs::encode(
            texture.image.bytes.empty() ? Image::blank(uvec2(1)) : texture.image, ImageFileType::png);
        push("images", {{"name", texture.name}, {"bufferView", add_view(png)}, {"mimeType", "image/png"}});
    }

    /// Sets `owner[key]`, if the map has a texture. `info` has what else is to be said there.
    void add_map(Tree& owner, const char* key, const ModelData::Map& map, Tree info = {}) {
        if (map.texture) {
            info["index"] =
                push("textures", {{"source", in_range(*map.texture, model_->textures.size(), "textures")},
                                  {"sampler", push("samplers", write_sampler(map.sampling))}});
            info["texCoord"] = map.sampling.uv_set;
            owner[key] = std::move(info);
        }
    }

    void add_material(const ModelData::Material& material) {
        Tree surface{{"baseColorFactor", numbers(material.base_color)},
                     {"metallicFactor", material.metallic},
                     {"roughnessFactor", material.roughness}};
        add_map(surface, "baseColorTexture", material.base_color_map);
        add_map(surface, "metallicRoughnessTexture", material.metallic_roughness_map);
        Tree tree{{"name", material.name},
                  {"pbrMetallicRoughness", std::move(surface)},
                  {"emissiveFactor", numbers(glm::min(material.emissive, 1.0F))},
                  {"alphaMode", alpha_mode_names.at(ordinal(material.alpha_mode))},
                  {"doubleSided", material.double_sided}};
        if (material.alpha_mode == AlphaMode::mask) {
            tree["alphaCutoff"] = material.alpha_cutoff;
        }
        add_map(tree, "normalTexture", material.normal_map, {{"scale", material.normal_scale}});
        add_map(tree, "occlusionTexture", material.occlusion_map,
                {{"strength", material.occlusion_strength}});
        add_map(tree, "emissiveTexture", material.emissive_map);
        push("materials", std::move(tree));
    }

    Tree add_primitive(const ModelData::Primitive& primitive) {
        const MeshData& mesh = primitive.geometry;
        validate(mesh);
        if (mesh.positions.empty() || mesh.deforms()) {
            throw Error("a primitive needs vertices, and can have no skin or morph targets");
        }
        Tree tree{{"mode", std::array{triangles, lines, points}.at(ordinal(mesh.topology))}};
        Tree& attributes = tree["attributes"];
        add_accessor(attributes, "POSITION", mesh.positions);
        const Bounds box = compute_bounds(mesh);
        root_["accessors"].back().update({{"min", numbers(box.min)}, {"max", numbers(box.max)}});
        add_accessor(attributes, "NORMAL", mesh.normals);
        add_accessor(attributes, "TANGENT", mesh.tangents);
        add_accessor(attributes, "TEXCOORD_0", mesh.uv0);
        add_accessor(attributes, "TEXCOORD_1", mesh.uv1);
        add_accessor(attributes, "COLOR_0", mesh.colors);
        add_accessor(tree, "indices", mesh.indices);
        if (primitive.material) {
            tree["material"] = in_range(*primitive.material, model_->materials.size(), "materials");
        }
        return tree;
    }

    void add_mesh(const ModelData::Mesh& mesh) {
        if (mesh.primitives.empty()) {
            throw Error("there is nothing to write in a mesh");
        }
        Tree tree{{"name", mesh.name}};
        for (const ModelData::Primitive& primitive : mesh.primitives) {
            tree["primitives"].push_back(add_primitive(primitive));
        }
        push("meshes", std::move(tree));
    }

    /// The model's nodes keep their numbers, and those for instances follow.
    void add_nodes() {
        for (const ModelData::Node& node : model_->nodes) {
            Tree tree = write_pose({node.position, node.rotation, node.scale});
            tree["name"] = node.name;
            if (node.light) {
                tree["extensions"][lights_extension]["light"] =
                    in_range(*node.light, model_->lights.size(), "lights");
            }
            const std::size_t index = push("nodes", std::move(tree));
            if (node.parent) {
                root_["nodes"][in_range(*node.parent, index, "earlier nodes")]["children"].push_back(index);
            }
        }
        for (std::size_t index = 0; index < model_->nodes.size(); ++index) {
            if (const ModelData::Node& node = model_->nodes[index]; node.mesh) {
                place_mesh(index, in_range(*node.mesh, model_->meshes.size(), "meshes"), node.instances);
            }
        }
    }

    void place_mesh(std::size_t node, std::uint32_t mesh, std::span<const Pose> instances) {
        if (instances.empty()) {
            root_["nodes"][node]["mesh"] = mesh;
        }
        for (const Pose& instance : instances) {
            Tree tree = write_pose(instance);
            tree["mesh"] = mesh;
            const std::size_t child = push("nodes", std::move(tree));
            root_["nodes"][node]["children"].push_back(child);
        }
    }

    void add_scenes() {
        std::vector<ModelData::Scene> scenes = model_->scenes;
        if (scenes.empty()) {
            ModelData::Scene& all = scenes.emplace_back();
            for (std::uint32_t index = 0; index < model_->nodes.size(); ++index) {
                if (!model_->nodes[index].parent) {
                    all.roots.push_back(index);
                }
            }
        }
        for (const ModelData::Scene& scene : scenes) {
            Tree tree{{"name", scene.name}};
            for (const std::uint32_t root : scene.roots) {
                tree["nodes"].push_back(in_range(root, model_->nodes.size(), "nodes"));
            }
            push("scenes", std::move(tree));
        }
        root_["scene"] = in_range(model_->default_scene, scenes.size(), "scenes");
    }

    const ModelData* model_;
    Tree root_{{"asset", {{"version", "2.0"}, {"generator", "Tessera"}}}};
    std::vector<std::byte> binary_;
};

} // namespace
} // namespace gltf

void save_glb(const ModelData& model, const std::filesystem::path& path) {
    in_file(path, [&] {
        if (model.meshes.empty() || !model.animations.empty()) {
            throw Error(model.meshes.empty() ? "there is nothing to write" : "animations cannot be written");
        }
        write_file(path, gltf::GlbWriter(model).file());
    });
}

} // namespace tessera
