#include "obj/mtl.hpp"

#include "obj/lines.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace tessera::obj {
namespace {

/// One material's statements that hold numbers, by keyword in lower case.
using Values = std::map<std::string, vec3, std::less<>>;

constexpr auto value_keywords =
    std::to_array<std::string_view>({"kd", "ks", "ke", "ns", "d", "tr", "pr", "pm", "illum"});

constexpr auto map_keywords = std::to_array<std::pair<std::string_view, MtlMap MtlMaterial::*>>({
    {"map_kd", &MtlMaterial::color},
    {"map_d", &MtlMaterial::opacity},
    {"map_ke", &MtlMaterial::emission},
    {"map_pr", &MtlMaterial::roughness},
    {"map_pm", &MtlMaterial::metalness},
    {"map_bump", &MtlMaterial::bump},
    {"bump", &MtlMaterial::bump},
    {"norm", &MtlMaterial::normal},
    {"map_kn", &MtlMaterial::normal},
});

/// Options that take one word and change nothing here.
constexpr auto ignored_options = std::to_array<std::string_view>(
    {"-blendu", "-blendv", "-boost", "-cc", "-imfchan", "-texres", "-type", "-colorspace"});

/// Takes one option, if `text` starts with one; a file's name may start with a dash too.
bool take_option(std::string_view& text, MtlMap& map) {
    std::string_view rest = text;
    const std::string option = lower_case(std::string(take_word(rest)));
    std::array<double, 3> values{};
    if (option == "-s") {
        values.fill(1);
        take_numbers(rest, values);
        map.sampling.scale = vec2(values[0], values[1]);
    } else if (option == "-o") {
        take_numbers(rest, values);
        map.sampling.offset = vec2(values[0], values[1]);
    } else if (option == "-bm") {
        map.bump_scale = take_number(rest, values[0]) ? static_cast<float>(values[0]) : 1;
    } else if (option == "-clamp") {
        const bool clamp = lower_case(std::string(take_word(rest))) == "on";
        map.sampling.wrap_u = map.sampling.wrap_v = clamp ? Wrap::clamp : Wrap::repeat;
    } else if (option == "-t" || option == "-mm") {
        take_numbers(rest, values);
    } else if (std::ranges::find(ignored_options, option) != ignored_options.end()) {
        take_word(rest);
    } else {
        return false;
    }
    text = rest;
    return true;
}

MtlMap parse_map(std::string_view text) {
    MtlMap map;
    while (take_option(text, map)) {
    }
    // Some writers put options after the name.
    std::size_t name_end = text.find(" -", 1);
    for (; name_end != std::string_view::npos; name_end = text.find(" -", name_end + 1)) {
        if (std::string_view options = text.substr(name_end); take_option(options, map)) {
            while (take_option(options, map)) {
            }
            break;
        }
    }
    map.file = as_name(text.substr(0, name_end));
    // The options apply to a V that runs up the image, and the mesh's runs down.
    map.sampling.offset.y = 1 - map.sampling.scale.y - map.sampling.offset.y;
    return map;
}

/// One number stands for all three.
std::optional<vec3> parse_value(std::string_view text) {
    if (std::string_view rest = text; take_word(rest) == "-halo") {
        text = rest;
    }
    std::array<double, 3> values{};
    const std::size_t count = take_numbers(text, values);
    if (count == 0) {
        return std::nullopt;
    }
    return glm::max(count == 3 ? vec3(values[0], values[1], values[2]) : vec3(static_cast<float>(values[0])),
                    0.0F);
}

void apply_values(const Values& values, ModelData::Material& material) {
    const auto value = [&](std::string_view keyword, const vec3& fallback) {
        const auto found = values.find(keyword);
        return found == values.end() ? fallback : found->second;
    };
    const auto scalar = [&](std::string_view keyword, float fallback) {
        return value(keyword, vec3(fallback)).x;
    };

    // Nobody means a material to be invisible: those who write "Tr 1" take it for opacity.
    const float transparency = scalar("tr", 0) < 1 ? scalar("tr", 0) : 0;
    material.base_color =
        glm::min(vec4(value("kd", material.base_color), scalar("d", 1 - transparency)), 1.0F);
    material.alpha_mode = material.base_color.a < 1 ? AlphaMode::blend : AlphaMode::opaque;
    material.emissive = value("ke", vec3(0));

    // A highlight as wide as the Phong exponent's, after Walter et al. (2007): alpha^2 = 2 / (Ns + 2).
    const bool has_highlight = value("ks", vec3(1)) != vec3(0) && scalar("illum", 2) >= 2;
    const float from_exponent = has_highlight ? std::pow(2 / (scalar("ns", 0) + 2), 0.25F) : 1;
    material.roughness = std::min(scalar("pr", from_exponent), 1.0F);
    material.metallic = std::min(scalar("pm", 0), 1.0F);
}

} // namespace

std::vector<MtlMaterial> read_mtl(const std::filesystem::path& path, std::vector<std::string>& warnings) {
    const MappedFile file(path);
    std::string storage;
    Statements statements(plain_text(file.bytes(), storage, path.string()));
    std::vector<MtlMaterial> materials;
    Values values;
    const auto finish_material = [&] {
        if (!materials.empty()) {
            apply_values(values, materials.back().factors);
        }
        values.clear();
    };
    while (std::optional<std::string_view> line = statements.next()) {
        const std::string keyword = lower_case(std::string(take_word(*line)));
        const auto* map =
            std::ranges::find(map_keywords, keyword, [](const auto& entry) { return entry.first; });
        if (keyword == "newmtl") {
            finish_material();
            materials.push_back({plain_material(as_name(*line)), path.parent_path()});
        } else if (map != map_keywords.end() && !materials.empty()) {
            materials.back().*map->second = parse_map(*line);
        } else if (std::ranges::find(value_keywords, keyword) != value_keywords.end()) {
            if (const std::optional<vec3> value = parse_value(*line)) {
                values[keyword] = *value;
            } else {
                warnings.push_back(fmt::format("{}: line {}: expected numbers, not \"{}\"", path.string(),
                                               statements.lines_read(), excerpt(trim(*line))));
            }
        }
    }
    finish_material();
    return materials;
}

} // namespace tessera::obj
