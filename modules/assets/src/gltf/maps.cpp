#include "gltf/maps.hpp"

#include "gltf/codes.hpp"
#include "mesh/vertices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tessera::gltf {
namespace {

Wrap read_wrap(const Json& wrap) {
    const auto* found = std::ranges::find(wrap_codes, wrap.whole(wrap_codes[0]));
    if (found == wrap_codes.end()) {
        wrap.fail(fmt::format("{} is not a wrap mode", wrap.whole()));
    }
    return static_cast<Wrap>(found - wrap_codes.begin());
}

/// Filters that the file leaves open are the best ones, which come last.
std::size_t read_filter(const Json& filter, std::span<const std::uint64_t> codes) {
    return std::find(codes.begin(), codes.end() - 1, filter.whole(0)) - codes.begin();
}

Sampling read_sampler(const Json& sampler) {
    const std::size_t minify = read_filter(sampler["minFilter"], minify_codes);
    return {.magnify = static_cast<Filter>(read_filter(sampler["magFilter"], magnify_codes)),
            .minify = static_cast<Filter>(minify % 2),
            .mips = static_cast<MipFilter>(minify / 2),
            .wrap_u = read_wrap(sampler["wrapS"]),
            .wrap_v = read_wrap(sampler["wrapT"])};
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
