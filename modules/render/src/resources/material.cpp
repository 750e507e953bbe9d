#include "resources/store.hpp"
#include "shared/shading.h"

#include <fmt/ranges.h>

#include <utility>

namespace tessera {
namespace {

using render::when;

constexpr std::array type_names{"a float", "a vec2", "a vec3", "a vec4"};

std::size_t float_count(const ParameterValue& value) {
    return value.index() + 1;
}

void store_value(float* values, const ParameterValue& value) {
    std::visit([&](const auto& floats) { std::memcpy(values, &floats, sizeof floats); }, value);
}

struct ParameterPlace {
    const Parameter& parameter;
    std::size_t first_value;
};

ParameterPlace find_parameter(const MaterialDesc& material, std::string_view name) {
    std::size_t first_value = 0;
    for (const Parameter& parameter : material.parameters) {
        if (parameter.name == name) {
            return {parameter, first_value};
        }
        first_value += float_count(parameter.value);
    }
    throw Error(fmt::format("material '{}' has no parameter '{}'; it has: {}", material.name, name,
                            fmt::join(material.parameters | std::views::transform(&Parameter::name), ", ")));
}

std::size_t find_map(const MaterialDesc& material, std::string_view name) {
    const auto found = std::ranges::find(material.maps, name);
    if (found == material.maps.end()) {
        throw Error(fmt::format("material '{}' has no map '{}'; it has: {}", material.name, name,
                                fmt::join(material.maps, ", ")));
    }
    return found - material.maps.begin();
}

gpu::SamplerDesc sampler_for(const Sampling& sampling, float anisotropy) {
    constexpr std::array filters{VK_FILTER_NEAREST, VK_FILTER_LINEAR};
    constexpr std::array wraps{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                               VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    // Anisotropic filtering may blur what was asked to be sharp.
    const bool smooth = sampling.magnify == Filter::linear && sampling.minify == Filter::linear &&
                        sampling.mips != MipFilter::none;
    return {.magnify = filters[static_cast<std::size_t>(sampling.magnify)],
            .minify = filters[static_cast<std::size_t>(sampling.minify)],
            .mip_mode = sampling.mips == MipFilter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                           : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .use_mips = sampling.mips != MipFilter::none,
            .wrap_u = wraps[static_cast<std::size_t>(sampling.wrap_u)],
            .wrap_v = wraps[static_cast<std::size_t>(sampling.wrap_v)],
            .anisotropy = smooth ? anisotropy : 1};
}

/// The extensions that the built-in material's values and maps bring into play.
std::uint32_t pbr_features(const shader::Material& record) {
    shader::PbrParameters pbr{};
    std::memcpy(static_cast<void*>(&pbr), record.values, sizeof pbr);
    const bool plain_reflectance =
        pbr.ior == 1.5F && pbr.specular == 1 && pbr.specular_color == vec3(1) &&
        pbr.specular_glossiness == 0 &&
        (record.maps[shader::specular_map] | record.maps[shader::specular_color_map]) == 0;
    return when(!plain_reflectance, shader::feature_reflectance) |
           when(pbr.clearcoat > 0, shader::feature_clearcoat) |
           when(pbr.sheen_color != vec3(0), shader::feature_sheen) |
           when(pbr.transmission > 0, shader::feature_transmission) |
           when(pbr.iridescence > 0, shader::feature_iridescence) |
           when(pbr.anisotropy > 0, shader::feature_anisotropy);
}

glm::mat3x2 uv_transform(const Sampling& sampling) {
    const float cosine = std::cos(sampling.rotation);
    const float sine = std::sin(sampling.rotation);
    return {vec2(cosine, -sine) * sampling.scale.x, vec2(sine, cosine) * sampling.scale.y, sampling.offset};
}

} // namespace

Material::Material(MaterialDesc desc, std::shared_ptr<render::Program> program)
    : desc_(std::move(desc)), program_(std::move(program)) {
    std::size_t values = 0;
    for (const Parameter& parameter : desc_.parameters) {
        values += float_count(parameter.value);
    }
    if (values > shader::max_material_values || desc_.maps.size() > shader::max_material_maps) {
        throw Error(fmt::format(
            "material '{}' has {} floats of parameters and {} maps; the limits are {} and {}", desc_.name,
            values, desc_.maps.size(), shader::max_material_values, shader::max_material_maps));
    }
}

MaterialInstance::MaterialInstance(std::shared_ptr<render::Store> store, Ref<Material> material)
    : store_(std::move(store)),
      material_(std::move(material)),
      maps_(material_->desc().maps.size()),
      index_(store_->materials.allocate()) {
    float* values = store_->materials.edit(index_).values;
    for (const Parameter& parameter : material_->desc().parameters) {
        store_value(values, parameter.value);
        values += float_count(parameter.value);
    }
    try {
        set_state(material_->desc().state);
    } catch (...) {
        store_->materials.release(index_);
        throw;
    }
}

MaterialInstance::~MaterialInstance() {
    store_->materials.release(index_);
}

void MaterialInstance::set(std::string_view parameter, const ParameterValue& value) {
    const ParameterPlace place = find_parameter(material_->desc(), parameter);
    if (place.parameter.value.index() != value.index()) {
        throw Error(fmt::format("parameter '{}' of material '{}' is {}, not {}", parameter,
                                material_->desc().name, type_names[place.parameter.value.index()],
                                type_names[value.index()]));
    }
    store_value(&store_->materials.edit(index_).values[place.first_value], value);
    update_bin();
}

ParameterValue MaterialInstance::get(std::string_view parameter) const {
    const ParameterPlace place = find_parameter(material_->desc(), parameter);
    const float* values = &store_->materials[index_].values[place.first_value];
    ParameterValue value = place.parameter.value;
    std::visit([&](auto& floats) { std::memcpy(&floats, values, sizeof floats); }, value);
    return value;
}

void MaterialInstance::set_map(std::string_view name, const TextureMap& map) {
    const std::size_t slot = find_map(material_->desc(), name);
    const glm::mat3x2 transform = uv_transform(map.sampling);
    std::uint32_t word = 0;
    if (map.texture) {
        store_->check_owns(map.texture->store(), "texture");
        gpu::SamplerDesc sampler = sampler_for(map.sampling, store_->anisotropy);
        if (store_->device.is_cpu()) {
            word = when(std::exchange(sampler.anisotropy, 1) > 1, shader::map_anisotropic);
        }
        word |= shader::map_present | when(map.sampling.uv_set != 0, shader::map_uses_uv1) |
                when(transform != glm::mat3x2(1), shader::map_transformed) |
                gpu::sampler_index(store_->device, sampler) << 16U | map.texture->gpu_image().sampled_index();
    }
    shader::Material& record = store_->materials.edit(index_);
    record.maps[slot] = word;
    record.map_transforms[slot] = transform;
    record.map_sizes[slot] = map.texture ? map.texture->size() : uvec2(1);
    record.anisotropy = std::floor(store_->anisotropy);
    maps_[slot] = map;
    update_bin();
}

const TextureMap& MaterialInstance::map(std::string_view name) const {
    return maps_[find_map(material_->desc(), name)];
}

void MaterialInstance::set_state(const RenderState& state) {
    state_ = state;
    update_bin();
}

void MaterialInstance::update_bin() {
    shader::Material& record = store_->materials.edit(index_);
    const bool has_maps =
        std::ranges::any_of(maps_, [](const TextureMap& map) { return map.texture != nullptr; });
    const bool built_in = material_->program()->is_built_in();
    std::uint32_t features = when(has_maps, shader::feature_maps) | when(state_.unlit, shader::feature_unlit);
    if (!state_.unlit) {
        features |= built_in ? pbr_features(record) : material_->program()->features();
    }
    const bool transmits = (features & shader::feature_transmission) != 0;
    const AlphaMode drawn_as = transmits ? AlphaMode::blend : state_.alpha_mode;
    // Light refracts once through a volume, at its front.
    const bool is_volume = transmits && built_in && std::get<float>(get("thickness")) > 0;

    bin_ = store_->bins.acquire({material_->program(), features, drawn_as});
    record.bin = *bin_;
    record.alpha_cutoff = state_.alpha_cutoff;
    record.flags = when(state_.double_sided && !is_volume, shader::material_double_sided) |
                   when(state_.alpha_mode == AlphaMode::mask, shader::material_masked) |
                   when(state_.alpha_mode == AlphaMode::blend, shader::material_blended) |
                   when(drawn_as == AlphaMode::blend, shader::material_layered);
}

std::uint64_t MaterialInstance::gpu_bytes() {
    return sizeof(shader::Material);
}

} // namespace tessera
