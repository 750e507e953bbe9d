#pragma once

#include "tessera/assets/material.hpp"
#include "tessera/render/shader_source.hpp"
#include "tessera/render/texture.hpp"

#include <variant>

namespace tessera {

namespace render {
class Program;
}

using ParameterValue = std::variant<float, vec2, vec3, vec4>;

struct Parameter {
    std::string name;
    ParameterValue value; ///< its type, and what instances start with
};

struct RenderState {
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;
};

struct MaterialDesc {
    std::string name;
    /// Defines `void surface(Fragment fragment, Parameters parameters, inout Surface result)`.
    ShaderSource shader;
    std::vector<Parameter> parameters; ///< become the members of Parameters
    std::vector<std::string> maps;     ///< become constants for sample_map()
    RenderState state;
};

/// A shader with its render state and the layout of its parameters.
class Material : public Resource<Material> {
public:
    Material(MaterialDesc desc, std::shared_ptr<render::Program> program);

    [[nodiscard]] const MaterialDesc& desc() const { return desc_; }
    [[nodiscard]] const std::shared_ptr<render::Program>& program() const { return program_; }
    [[nodiscard]] static std::uint64_t gpu_bytes() { return 0; }

private:
    friend class Resources;

    MaterialDesc desc_;
    std::shared_ptr<render::Program> program_;
};

struct TextureMap {
    Ref<Texture> texture; ///< none reads as white
    Sampling sampling;
};

/// The built-in material's values and textures. Its parameters and maps have these members' names.
using PbrDesc = PbrMaterial<TextureMap>;

/// Values and textures for a Material. A change uploads a few kilobytes with the next frame.
class MaterialInstance : public Resource<MaterialInstance> {
public:
    MaterialInstance(std::shared_ptr<render::Store> store, Ref<Material> material);
    ~MaterialInstance();
    MaterialInstance(const MaterialInstance&) = delete;
    MaterialInstance& operator=(const MaterialInstance&) = delete;

    [[nodiscard]] const Ref<Material>& material() const { return material_; }

    /// These throw, listing what the material has, for an unknown name or a value of the wrong type.
    void set(std::string_view parameter, const ParameterValue& value);
    [[nodiscard]] ParameterValue get(std::string_view parameter) const;
    void set_map(std::string_view name, const TextureMap& map);
    [[nodiscard]] const TextureMap& map(std::string_view name) const;

    /// Starts as the material's.
    [[nodiscard]] const RenderState& state() const { return state_; }
    void set_state(const RenderState& state);

    [[nodiscard]] std::uint32_t gpu_index() const { return index_; }
    [[nodiscard]] static std::uint64_t gpu_bytes();
    [[nodiscard]] const render::Store& store() const { return *store_; }

private:
    void update_bin();

    std::shared_ptr<render::Store> store_;
    Ref<Material> material_;
    std::vector<TextureMap> maps_;
    RenderState state_;
    std::shared_ptr<const std::uint32_t> bin_;
    std::uint32_t index_ = 0;
};

} // namespace tessera
