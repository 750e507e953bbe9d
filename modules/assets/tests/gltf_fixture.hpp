#pragma once

#include "fixtures.hpp"

#include <fmt/format.h>

#include <map>

namespace tessera::test {

using Members = std::map<std::string, std::string>;

/// Starts as a file with one triangle. Tests replace top-level properties and add accessors.
class Gltf : public testing::Test {
public:
    Gltf() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, R"("componentType":5126,"type":"VEC3","count":3)"); }

    /// Adds a buffer view and an accessor with the same index.
    template <typename T>
    void add(const std::vector<T>& values, std::string_view accessor, std::string_view view = "") {
        const char* comma = count == 0 ? "" : ",";
        views += fmt::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", comma, binary.size(),
                             values.size() * sizeof(T), view);
        accessors += fmt::format(R"({}{{"bufferView":{},{}}})", comma, count++, accessor);
        binary += bytes_of(values);
    }

    /// The same for floats, `width` to an element.
    void add_floats(const std::vector<float>& values, std::size_t width) {
        const std::map<std::size_t, const char*> types{
            {1, "SCALAR"}, {2, "VEC2"}, {3, "VEC3"}, {4, "VEC4"}, {16, "MAT4"}};
        add(values, fmt::format(R"("componentType":5126,"type":"{}","count":{})", types.at(width),
                                values.size() / width));
    }

    static Members primitive(std::string_view json) {
        return {{"meshes", fmt::format(R"([{{"primitives":[{{{}}}]}}])", json)}};
    }

    [[nodiscard]] std::string json(Members properties) const {
        properties.insert({{"asset", R"({"version":"2.0"})"},
                           {"buffers", fmt::format(R"([{{"uri":"a.bin","byteLength":{}}}])", binary.size())},
                           {"bufferViews", "[" + views + "]"},
                           {"accessors", "[" + accessors + "]"},
                           {"nodes", R"([{"mesh":0}])"}});
        properties.merge(primitive(R"("attributes":{"POSITION":0})"));
        std::string text;
        for (const auto& [key, value] : properties) {
            text += fmt::format("{}\"{}\":\t{}\r\n", text.empty() ? '{' : ',', key, value);
        }
        return text + "}";
    }

    ModelData load(const Members& properties = {}, const ModelOptions& options = {}) const {
        folder.write("a.bin", binary);
        return load_model(folder.write("a.GLTF", "\xEF\xBB\xBF" + json(properties)), options);
    }

    [[nodiscard]] MeshData geometry(std::string_view primitive_json) const {
        return load(primitive(primitive_json)).meshes.at(0).primitives.at(0).geometry;
    }

    [[nodiscard]] std::string glb() const {
        const std::string text = json({{"buffers", fmt::format(R"([{{"byteLength":{}}}])", binary.size())}});
        const auto word = [](std::size_t value) {
            return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
        };
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
               word(binary.size()) + std::string("BIN\0", 4) + binary;
    }

    /// With one texture, whose image is a file.
    [[nodiscard]] static Members textured(std::string_view material, std::string_view attributes = "") {
        Members properties =
            primitive(fmt::format(R"("material":0,"attributes":{{"POSITION":0{}}})", attributes));
        properties.insert(
            {{"materials", fmt::format("[{{{}}}]", material)},
             {"textures", R"([{"source":1,"sampler":0}])"},
             {"samplers", R"([{"magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648}])"},
             {"images", R"([{"uri":"unused.png"},{"uri":"a.png"}])"}});
        return properties;
    }

    TemporaryFolder folder;
    std::string binary;
    std::string views;
    std::string accessors;
    int count = 0;
};

} // namespace tessera::test
