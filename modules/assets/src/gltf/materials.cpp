#include "gltf/parts.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::gltf {
namespace {

/// The values that glTF takes from OpenGL.
enum SamplerCode : std::uint16_t {
    nearest = 9728,
    linear = 9729,
    nearest_mipmap_nearest = 9984,
    linear_mipmap_nearest = 9985,
    nearest_mipmap_linear = 9986,
    repeat = 10497,
    clamp_to_edge = 33071,
    mirrored_repeat = 33648
};

Wrap read_wrap(const Json& wrap) {
    switch (wrap.whole(repeat)) {
    case repeat:
        return Wrap::repeat;
    case clamp_to_edge:
        return Wrap::clamp;
    case mirrored_repeat:
        return Wrap::mirror;
    default:
        wrap.fail(fmt::format("{} is not a wrap mode", wrap.whole()));
    }
}

/// Filters that the file leaves open are the best ones.
Sampling read_sampler(const Json& sampler) {
    Sampling sampling{.wrap_u = read_wrap(sampler["wrapS"]), .wrap_v = read_wrap(sampler["wrapT"])};
    if (sampler["magFilter"].whole(linear) == nearest) {
        sampling.magnify = Filter::nearest;
    }
    const std::uint64_t minify = sampler["minFilter"].whole(0);
    if (minify == nearest || minify == nearest_mipmap_nearest || minify == nearest_mipmap_linear) {
        sampling.minify = Filter::nearest;
    }
    if (minify == nearest || minify == linear) {
        sampling.mips = MipFilter::none;
    } else if (minify == nearest_mipmap_nearest || minify == linear_mipmap_nearest) {
        sampling.mips = MipFilter::nearest;
    }
    return sampling;
}

AlphaMode read_alpha_mode(const Json& mode) {
    const std::string_view name = mode.string("OPAQUE");
    if (name == "OPAQUE") {
        return AlphaMode::opaque;
    }
    if (name == "MASK") {
        return AlphaMode::mask;
    }
    if (name == "BLEND") {
        return AlphaMode::blend;
    }
    mode.fail(fmt::format("must be OPAQUE, MASK or BLEND, not \"{}\"", excerpt(name)));
}

/// Reads the maps of one material, and fits the UV sets that they use into a mesh's two.
class MapReader {
public:
    explicit MapReader(Document& document) : document_(&document) {}

    /// `map` must stay in place until assign_uv_sets.
    void read(const Json& info, ModelData::Map& map) {
        if (!info) {
            return;
        }
        const Document& document = *document_;
        const std::uint32_t index = info["index"].index_in(document["textures"]);
        const Json texture = document["textures"].at(index);
        if (!texture["source"]) {
            document_->warn(fmt::format("textures[{}] has no PNG or JPEG image, and is left out", index));
            return;
        }
        map.texture = texture["source"].index_in(document["images"]);
        if (const Json sampler = texture["sampler"]) {
            map.sampling = read_sampler(sampler.item_of(document["samplers"]));
        }
        const Json transform = info["extensions"]["KHR_texture_transform"];
        map.sampling.scale = transform["scale"].vector(vec2(1));
        map.sampling.rotation = transform["rotation"].real(0);
        map.sampling.offset = transform["offset"].vector(vec2(0));
        uses_.push_back({transform["texCoord"].whole(info["texCoord"].whole(0)), &map.sampling});
    }

    UvSources assign_uv_sets(std::size_t material) {
        std::ranges::sort(uses_, {}, &Use::source);
        UvSources sources{0, 1};
        if (!uses_.empty() && uses_.back().source > 1) {
            const std::uint64_t first = uses_.front().source;
            const auto second = std::ranges::upper_bound(uses_, first, {}, &Use::source);
            sources = second == uses_.end() ? UvSources{0, first} : UvSources{first, second->source};
            if (uses_.back().source > sources[1]) {
                document_->warn(
                    fmt::format("materials[{}] uses more than two UV sets; TEXCOORD_{} stands in for "
                                "the later ones",
                                material, sources[0]));
            }
        }
        for (const Use& use : uses_) {
            use.sampling->uv_set = use.source == sources[1] ? 1 : 0;
        }
        return sources;
    }

private:
    struct Use {
        std::uint64_t source;
        Sampling* sampling;
    };

    Document* document_;
    std::vector<Use> uses_;
};

float read_fraction(const Json& factor) {
    return std::clamp(factor.real(1), 0.0F, 1.0F);
}

ModelData::Material read_factors(const Json& json) {
    const Json pbr = json["pbrMetallicRoughness"];
    const Json extensions = json["extensions"];
    const float strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].real(1);
    return {.name = std::string(json["name"].string("")),
            .base_color = glm::clamp(pbr["baseColorFactor"].vector(vec4(1)), 0.0F, 1.0F),
            .metallic = read_fraction(pbr["metallicFactor"]),
            .roughness = read_fraction(pbr["roughnessFactor"]),
            .emissive = glm::clamp(json["emissiveFactor"].vector(vec3(0)) * strength, 0.0F,
                                   std::numeric_limits<float>::max()),
            .normal_scale = json["normalTexture"]["scale"].real(1),
            .occlusion_strength = read_fraction(json["occlusionTexture"]["strength"]),
            .alpha_mode = read_alpha_mode(json["alphaMode"]),
            .alpha_cutoff = json["alphaCutoff"].real(0.5F),
            .double_sided = json["doubleSided"].boolean(false),
            .unlit = static_cast<bool>(extensions["KHR_materials_unlit"])};
}

} // namespace

std::vector<UvSources> read_materials(Document& document, ModelData& model) {
    std::vector<UvSources> uv_sources;
    for (const Json& json : document["materials"].items()) {
        ModelData::Material& material = model.materials.emplace_back(read_factors(json));
        MapReader maps(document);
        maps.read(json["pbrMetallicRoughness"]["baseColorTexture"], material.base_color_map);
        maps.read(json["pbrMetallicRoughness"]["metallicRoughnessTexture"], material.metallic_roughness_map);
        maps.read(json["normalTexture"], material.normal_map);
        maps.read(json["occlusionTexture"], material.occlusion_map);
        maps.read(json["emissiveTexture"], material.emissive_map);
        uv_sources.push_back(maps.assign_uv_sets(uv_sources.size()));
    }
    return uv_sources;
}

} // namespace tessera::gltf
