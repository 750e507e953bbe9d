#include "scenes/scenes.hpp"

#include "tessera/core/file.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

namespace tessera::bench::scenes {
namespace {

using nlohmann::json;

template <typename Vector>
json numbers(const Vector& vector) {
    return std::vector(&vector.x, &vector.x + Vector::length());
}

class Glb {
public:
    explicit Glb(const ModelData& scene) {
        for (const ModelData::Texture& texture : scene.textures) {
            root_["textures"].push_back({{"source", root_["images"].size()}});
            root_["images"].push_back({{"uri", texture.name}});
        }
        std::ranges::for_each(scene.materials, [&](const auto& material) { add_material(material); });
        std::ranges::for_each(scene.meshes, [&](const auto& mesh) { add_mesh(mesh.primitives.at(0)); });
        for (const ModelData::Node& node : scene.nodes) {
            for (const NodePose& instance : node.instances) {
                add_node({{"mesh", node.mesh.value_or(0)}, {"translation", numbers(instance.position)}});
            }
            if (node.light) {
                add_light(scene.lights[*node.light], node.position);
            }
        }
        root_["buffers"].push_back({{"byteLength", binary_.size()}});
    }

    [[nodiscard]] std::string bytes() const {
        const auto word = [](std::size_t value) {
            const auto letters = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
            return std::string(letters.begin(), letters.end());
        };
        std::string text = root_.dump();
        text.resize(divide_up(text.size(), std::size_t{4}) * 4, ' ');
        return "glTF" + word(2) + word(28 + text.size() + binary_.size()) + word(text.size()) + "JSON" +
               text + word(binary_.size()) + "BIN" + '\0' + binary_;
    }

private:
    template <typename Item>
    std::size_t add_accessor(const std::vector<Item>& items, const char* type) {
        const std::size_t index = root_["accessors"].size();
        const std::size_t size = items.size() * sizeof(Item);
        root_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}});
        root_["accessors"].push_back({{"bufferView", index},
                                      {"componentType", std::is_integral_v<Item> ? 5125 : 5126},
                                      {"count", items.size()},
                                      {"type", type}});
        binary_.append(reinterpret_cast<const char*>(items.data()), size);
        return index;
    }

    void add_mesh(const ModelData::Primitive& primitive) {
        const MeshData& mesh = primitive.geometry;
        json attributes{{"POSITION", add_accessor(mesh.positions, "VEC3")}};
        const Bounds bounds = compute_bounds(mesh);
        root_["accessors"].back().update({{"min", numbers(bounds.min)}, {"max", numbers(bounds.max)}});
        attributes["NORMAL"] = add_accessor(mesh.normals, "VEC3");
        if (!mesh.uv0.empty()) {
            attributes["TEXCOORD_0"] = add_accessor(mesh.uv0, "VEC2");
        }
        const json part{{"attributes", attributes},
                        {"indices", add_accessor(mesh.indices, "SCALAR")},
                        {"material", primitive.material.value_or(0)}};
        root_["meshes"].push_back({{"primitives", json::array({part})}});
    }

    void add_material(const ModelData::Material& material) {
        json values{{"baseColorFactor", numbers(material.base_color)},
                    {"metallicFactor", material.metallic},
                    {"roughnessFactor", material.roughness}};
        if (material.base_color_map.texture) {
            values["baseColorTexture"]["index"] = *material.base_color_map.texture;
        }
        constexpr std::array modes{"OPAQUE", "MASK", "BLEND"};
        root_["materials"].push_back({{"pbrMetallicRoughness", values},
                                      {"alphaMode", modes.at(static_cast<std::size_t>(material.alpha_mode))},
                                      {"doubleSided", material.double_sided}});
    }

    void add_light(const ModelData::Light& light, const dvec3& position) {
        constexpr const char* extension = "KHR_lights_punctual";
        root_["extensionsUsed"] = json::array({extension});
        json& lights = root_["extensions"][extension]["lights"];
        add_node(
            {{"translation", numbers(position)}, {"extensions", {{extension, {{"light", lights.size()}}}}}});
        lights.push_back({{"type", "point"}, {"color", numbers(light.color)}, {"range", light.range}});
    }

    void add_node(const json& node) {
        root_["scenes"][0]["nodes"].push_back(root_["nodes"].size());
        root_["nodes"].push_back(node);
    }

    json root_{{"asset", {{"version", "2.0"}}}, {"scene", 0}};
    std::string binary_;
};

/// Appends what `line(out, index)` writes for each index, on all cores.
void append_lines(std::string& text, std::size_t count, const auto& line) {
    std::array<fmt::memory_buffer, 64> parts;
    parallel_for(parts.size(), [&](std::size_t part) {
        for (std::size_t index = count * part / parts.size(); index < count * (part + 1) / parts.size();
             ++index) {
            line(fmt::appender(parts.at(part)), index);
        }
    });
    for (const fmt::memory_buffer& part : parts) {
        text.append(part.data(), part.size());
    }
}

std::string obj_text(const MeshData& mesh) {
    std::string text;
    append_lines(text, mesh.positions.size(), [&](fmt::appender out, std::size_t vertex) {
        const vec3& p = mesh.positions[vertex];
        const vec3& n = mesh.normals[vertex];
        fmt::format_to(out, FMT_COMPILE("v {} {} {}\nvn {} {} {}\n"), p.x, p.y, p.z, n.x, n.y, n.z);
    });
    append_lines(text, mesh.triangle_count(), [&](fmt::appender out, std::size_t triangle) {
        const std::uint32_t* corners = &mesh.indices[3 * triangle];
        fmt::format_to(out, "f {0}//{0} {1}//{1} {2}//{2}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    });
    return text;
}

} // namespace

void save(const ModelData& scene, const std::filesystem::path& path) {
    const std::string bytes = path.extension() == ".obj"
                                  ? obj_text(scene.meshes.at(0).primitives.at(0).geometry)
                                  : Glb(scene).bytes();
    write_file(path, std::as_bytes(std::span(bytes)));
}

} // namespace tessera::bench::scenes
