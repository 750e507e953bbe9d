#include "gltf/maps.hpp"

#include "mesh/vertices.hpp"

#include <fmt/format.h>

#include <set>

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

/// The index of the texture's image, which is missing if it is of a kind that cannot be read.
Json choose_source(const Json& texture) {
    if (const Json webp = texture["extensions"]["EXT_texture_webp"]["source"]) {
        return webp;
    }
    if (!texture["source"] && texture["extensions"]["KHR_texture_basisu"]) {
        texture.fail("KHR_texture_basisu is not supported, and there is no fallback image; export the model "
                     "with PNG, JPEG or WebP textures");
    }
    return texture["source"];
}

/// For each material, one that stands for all that variants put on the same primitives.
std::vector<std::uint32_t> find_families(const Document& document) {
    const Json materials = document["materials"];
    std::vector<std::uint32_t> links = sequence(materials.size());
    const auto head = [&](std::uint32_t material) {
        while (links[material] != material) {
            material = links[material] = links[links[material]];
        }
        return material;
    };
    for (const Json& mesh : document["meshes"].items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            const Json mappings = variant_mappings(primitive);
            for (const Json& mapping : mappings.items()) {
                const Json first = (primitive["material"] ? primitive : mappings.at(0))["material"];
                const std::uint32_t family = head(first.index_in(materials));
                links[head(mapping["material"].index_in(materials))] = family;
            }
        }
    }
    for (std::uint32_t material = 0; material < links.size(); ++material) {
        links[material] = head(material);
    }
    return links;
}

/// The lowest two. Sets 0 and 1 keep their places where they can.
UvSources choose_sources(const std::set<std::uint64_t>& used) {
    if (used.empty() || *used.rbegin() <= 1) {
        return {0, 1};
    }
    return used.size() == 1 ? UvSources{0, *used.begin()}
                            : UvSources{*used.begin(), *std::next(used.begin())};
}

} // namespace

ModelData::Map read_map(Document& document, const Json& info) {
    if (!info) {
        return {};
    }
    const Json texture = info["index"].item_of(document["textures"]);
    const Json source = choose_source(texture);
    if (!source) {
        document.warn(fmt::format("textures[{}] has no PNG, JPEG or WebP image, and is left out",
                                  info["index"].whole()));
        return {};
    }
    ModelData::Map map{.texture = source.index_in(document["images"])};
    if (const Json sampler = texture["sampler"]) {
        map.sampling = read_sampler(sampler.item_of(document["samplers"]));
    }
    const Json transform = info["extensions"]["KHR_texture_transform"];
    map.sampling.scale = transform["scale"].vector(vec2(1));
    map.sampling.rotation = transform["rotation"].real(0);
    map.sampling.offset = transform["offset"].vector(vec2(0));
    const Json uv_set = (transform["texCoord"] ? transform : info)["texCoord"];
    if (uv_set.whole(0) > std::numeric_limits<std::uint8_t>::max()) {
        uv_set.fail(fmt::format("is {}; the limit is 255", uv_set.whole()));
    }
    map.sampling.uv_set = static_cast<std::uint8_t>(uv_set.whole(0));
    return map;
}

std::vector<UvSources> assign_uv_sets(Document& document, std::span<ModelData::Material> materials) {
    const std::vector<std::uint32_t> families = find_families(document);
    std::vector<std::set<std::uint64_t>> used(materials.size());
    for (std::size_t index = 0; index < materials.size(); ++index) {
        for_each_map(materials[index], [&](const ModelData::Map& map) {
            if (map.texture) {
                used[families[index]].insert(map.sampling.uv_set);
            }
        });
    }
    std::vector<UvSources> result;
    for (std::size_t index = 0; index < materials.size(); ++index) {
        const UvSources sources = result.emplace_back(choose_sources(used[families[index]]));
        for_each_map(materials[index], [&](ModelData::Map& map) {
            map.sampling.uv_set = map.sampling.uv_set == sources[1] ? 1 : 0;
        });
        if (used[index].size() > sources.size()) {
            document.warn(fmt::format(
                "materials[{}] uses more than two UV sets; TEXCOORD_{} stands in for the later ones", index,
                sources[0]));
        }
    }
    return result;
}

} // namespace tessera::gltf
