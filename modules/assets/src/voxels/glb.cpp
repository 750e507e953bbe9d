#include "image/codecs.hpp"
#include "tessera/assets/voxels.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

using Json = nlohmann::json;

// OpenGL's numbers, which glTF uses.
constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_nearest = 9728;
constexpr int gl_nearest_mipmap_linear = 9986;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;

void append(std::vector<std::byte>& bytes, std::span<const std::byte> more, char padding = 0) {
    bytes.insert(bytes.end(), more.begin(), more.end());
    bytes.resize(divide_up<std::size_t>(bytes.size(), 4) * 4, static_cast<std::byte>(padding));
}

class GlbWriter {
public:
    void add(const TexturedMesh& part) {
        const Bounds box = compute_bounds(part.mesh);
        const std::size_t positions = add_accessor(part.mesh.positions, "VEC3");
        json_["accessors"][positions].update(
            {{"min", {box.min.x, box.min.y, box.min.z}}, {"max", {box.max.x, box.max.y, box.max.z}}});
        json_["meshes"][0]["primitives"].push_back({{"attributes",
                                                     {{"POSITION", positions},
                                                      {"NORMAL", add_accessor(part.mesh.normals, "VEC3")},
                                                      {"TEXCOORD_0", add_accessor(part.mesh.uv0, "VEC2")}}},
                                                    {"indices", add_accessor(part.mesh.indices, "SCALAR")},
                                                    {"material", add_material(part)}});
    }

    [[nodiscard]] std::vector<std::byte> finish() {
        json_["buffers"] = {{{"byteLength", binary_.size()}}};
        const std::string text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
        const auto text_size = static_cast<std::uint32_t>(divide_up<std::size_t>(text.size(), 4) * 4);
        if (28 + text_size + binary_.size() > UINT32_MAX) {
            throw Error("a .glb file cannot be larger than 4 GiB");
        }
        const auto binary_size = static_cast<std::uint32_t>(binary_.size());
        const std::array<std::uint32_t, 5> header{0x46546C67, 2, 28 + text_size + binary_size, text_size,
                                                  0x4E4F534A};
        const std::array<std::uint32_t, 2> binary_header{binary_size, 0x004E4942};
        std::vector<std::byte> file;
        append(file, std::as_bytes(std::span(header)));
        append(file, std::as_bytes(std::span(text)), ' ');
        append(file, std::as_bytes(std::span(binary_header)));
        append(file, binary_);
        return file;
    }

private:
    std::size_t push(const char* list, Json item) {
        json_[list].push_back(std::move(item));
        return json_[list].size() - 1;
    }

    std::size_t add_view(std::span<const std::byte> bytes) {
        const std::size_t offset = binary_.size();
        append(binary_, bytes);
        return push("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    }

    template <typename Value>
    std::size_t add_accessor(const std::vector<Value>& values, const char* type) {
        const std::size_t view = add_view(std::as_bytes(std::span(values)));
        json_["bufferViews"][view]["target"] =
            std::is_integral_v<Value> ? gl_element_array_buffer : gl_array_buffer;
        return push("accessors", {{"bufferView", view},
                                  {"componentType", std::is_integral_v<Value> ? gl_unsigned_int : gl_float},
                                  {"count", values.size()},
                                  {"type", type}});
    }

    std::size_t add_material(const TexturedMesh& part) {
        constexpr std::array modes{"OPAQUE", "MASK", "BLEND"};
        const std::size_t image = push("images", {{"bufferView", add_view(codecs::encode_png(part.texture))},
                                                  {"mimeType", "image/png"}});
        const Json texture{{"index", push("textures", {{"source", image}, {"sampler", 0}})}};
        Json material{{"name", part.name},
                      {"pbrMetallicRoughness",
                       {{"baseColorTexture", texture},
                        {"metallicFactor", 0},
                        {"roughnessFactor", part.alpha_mode == AlphaMode::blend ? 0.1 : 1}}},
                      {"alphaMode", modes[static_cast<std::size_t>(part.alpha_mode)]},
                      {"doubleSided", part.alpha_mode == AlphaMode::mask}};
        if (part.glows) {
            material.update({{"emissiveTexture", texture}, {"emissiveFactor", {1, 1, 1}}});
        }
        return push("materials", std::move(material));
    }

    Json json_{{"asset", {{"version", "2.0"}, {"generator", "Tessera"}}},
               {"scene", 0},
               {"scenes", {{{"nodes", {0}}}}},
               {"nodes", {{{"mesh", 0}}}},
               {"samplers", {{{"magFilter", gl_nearest}, {"minFilter", gl_nearest_mipmap_linear}}}}};
    std::vector<std::byte> binary_;
};

} // namespace

void save_glb(std::span<const TexturedMesh> parts, const std::filesystem::path& path) {
    std::vector<std::byte> file;
    try {
        if (parts.empty()) {
            throw Error("there is nothing to write");
        }
        GlbWriter writer;
        for (const TexturedMesh& part : parts) {
            validate(part.mesh);
            if (part.mesh.triangle_count() == 0 || part.mesh.normals.empty() || part.mesh.uv0.empty() ||
                part.mesh.indices.empty() || part.texture.format != PixelFormat::rgba8 ||
                part.texture.bytes.empty()) {
                throw Error(fmt::format(
                    "part '{}' needs indexed triangles, normals, UVs and an rgba8 texture", part.name));
            }
            writer.add(part);
        }
        file = writer.finish();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
    write_file(path, file);
}

} // namespace tessera
